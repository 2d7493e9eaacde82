\ SCIP STATISTICS
\   Problem name     : dish
\   Variables        : 2 (0 binary, 0 integer, 0 implicit integer, 2 continuous)
\   Constraints      : 1
Minimize
 Obj: -2 x +1 y
Subject to
 rim: -1 x + [ +1 x * x +1 x * y +2 y * y ] <= +4
Bounds
 -5 <= x
 -5 <= y
End
