* SCIP STATISTICS
*   Problem name     : dish
*   Variables        : 2 (0 binary, 0 integer, 0 implicit integer, 2 continuous)
*   Constraints      : 1
NAME          dish
OBJSENSE
  MIN
ROWS
 N  Obj 
 L  rim 
COLUMNS
    x         Obj                             -2  rim                             -1 
    y         Obj                              1  rim                              0 
RHS
    RHS       rim                              4 
BOUNDS
 LO Bound     x                               -5 
 PL Bound     x                                  
 LO Bound     y                               -5 
 PL Bound     y                                  
QCMATRIX rim
    x         x                              0.5 
    x         x                              0.5 
    x         y                              0.5 
    y         x                              0.5 
    y         y                                1 
    y         y                                1 
ENDATA