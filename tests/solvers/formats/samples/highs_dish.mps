NAME        
ROWS
 N  Obj     
 G  r0      
 N  r1      
 L  r2      
COLUMNS
    c0        Obj       -3
    c0        r0        1
    c0        r1        1
    c1        Obj       1
    c1        r0        1
RHS
    RHS_V     Obj       2
    RHS_V     r0        1
    RHS_V     r2        1
RANGES
    RANGE     r2        2
BOUNDS
 LO BOUND     c0        -5
 LO BOUND     c1        -5
QUADOBJ
    c0        c0        2
    c0        c1        -1
    c1        c1        4
ENDATA
