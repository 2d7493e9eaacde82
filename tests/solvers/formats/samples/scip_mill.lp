\ SCIP STATISTICS
\   Problem name     : mill
\   Variables        : 9 (2 binary, 1 integer, 1 implicit integer, 5 continuous)
\   Constraints      : 8
Maximize
 Obj: -6 open +5 k +1 cut[1] -1 stock +4 cut[2] +3 cut[0] +11
Subject to
 wood: +1 cut[0] +1 cut[1] +1 cut[2] +2 k <= +19.5
 swing_lhs: +1 stock -1 k >= -4
 swing_rhs: +1 stock -1 k <= +2
 shut: open = 0 ->  +1 k <= +1
 keep: open = 1 ->  -1 stock <= -1
Bounds
 0 <= open <= 1
 0 <= idle <= 1
 0 <= cut[1] <= 7.5
 stock free
 0 <= cut[2] <= 7.5
 0 <= cut[0] <= 7.5
Binaries
 open idle
Generals
 k
SOS
 one: S1:: cut[1]:0 k:1
 near: S2:: cut[0]:1 cut[1]:2 cut[2]:3
End
