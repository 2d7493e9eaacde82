\ Model odd
\ LP format - for model browsing. Use MPS format to capture full model detail.
Maximize
  x[a_b] + x[c+d] + x[e]f] + 2 2nd + 3 a_b + 4 p*q
Subject To
 a-b: x[a_b] + x[c+d] + x[e]f] + 2nd + a_b + p*q <= 9
 empty: <= 1
Bounds
\ Note: variable lower bounds are 0 unless specified otherwise
 x[a_b] <= 2
 x[c+d] <= 2
 x[e]f] <= 2
 2nd <= 3
 a_b <= 3
 p*q <= 1
End
