\Problem name: mill

Minimize
OBJROW: -3 cut(1,2) -5 k + 6 open + stock - C0000004
Subject To
wood:  cut(1,2) + 2 k <= 19.50000
constr(1):  - k + stock >= -4
constr(2):  k -9 open <= 1
Bounds
 0 <= cut(1,2) <= 7.50000
 0 <= open <= 1
 stock Free
C0000004 <= -2
 C0000004 Free
 0 <= idle <= 1
Integers
k open idle 
End
