\ Model mill
\ LP format - for model browsing. Use MPS format to capture full model detail.
Maximize
  3 cut[1,2] + 4 cut[2,-1] + 5 north-east - 6 open - stock[New_York]
   + 9 batch + 9 crew + 0 idle + 11 Constant
Subject To
 wood[oak]: cut[1,2] + cut[2,-1] + 2 north-east + batch + crew <= 19.5
 swing: - north-east + stock[New_York] + Rgswing = 2
 few: batch + crew <= 2.9
 shut: open = 0 -> north-east <= 1
 GC1: open = 1 -> cut[1,2] + stock[New_York] = 6
Bounds
\ Note: variable lower bounds are 0 unless specified otherwise
 cut[1,2] <= 7.5
 cut[2,-1] <= 7.5
 stock[New_York] free
 3 <= batch <= 8
 crew >= 3
 Rgswing <= 6
 Constant = 1
Binaries
 open idle
Generals
 north-east crew
Semi-continuous
 batch crew
SOS
 s0:  S1 :: cut[1,2]:1 cut[2,-1]:2
End
