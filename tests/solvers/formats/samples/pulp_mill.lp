\* mill *\
Maximize
OBJ: 3 cut_(1,_2) + debt + 5 k - name - 6 open + 0.5 shift
Subject To
_C1: - k + name >= -4
_C2: k - 9 open <= 1
_C3: k + shift <= 2.5
wood: cut_(1,_2) + 2 k <= 19.5
Bounds
 cut_(1,_2) <= 7.5
 -inf <= debt <= -2
 0 <= k
 name free
 shift free
Generals
k
shift
Binaries
open
End
