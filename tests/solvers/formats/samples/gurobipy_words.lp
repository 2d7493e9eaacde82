\ Model odd
\ LP format - for model browsing. Use MPS format to capture full model detail.
Maximize
  x-1 + 2 bin + 3 max
Subject To
 st: x-1 + bin + max <= 5.5
Bounds
\ Note: variable lower bounds are 0 unless specified otherwise
 x-1 <= 2
 max <= 4
Binaries
 bin
Generals
 max
End
