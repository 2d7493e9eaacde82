NAME mill
OBJSENSE MAX
ROWS
 N  OBJ
 L  wood[oak]
 E  swing   
 L  few     
 L  shut    
 E  GC1     
COLUMNS
    C0(1)     OBJ       3
    C0(1)     wood[oak]  1
    C0(1)     GC1       1
    C1(1)     OBJ       4
    C1(1)     wood[oak]  1
    MARKER    'MARKER'                 'INTORG'
    I2(2)     OBJ       5
    I2(2)     wood[oak]  2
    I2(2)     swing     -1
    I2(2)     shut      1
    B3(0)     OBJ       -6
    MARKER    'MARKER'                 'INTEND'
    C4(1)     OBJ       -1
    C4(1)     swing     1
    C4(1)     GC1       1
    S5(2)     OBJ       9
    S5(2)     wood[oak]  1
    S5(2)     few       1
    MARKER    'MARKER'                 'INTORG'
    N6(2)     OBJ       9
    N6(2)     wood[oak]  1
    N6(2)     few       1
    B7(0)     OBJ       0
    MARKER    'MARKER'                 'INTEND'
    C8(1)     swing     1
RHS
    RHS1      OBJ       -11
    RHS1      wood[oak]  19.5
    RHS1      swing     2
    RHS1      few       2.9
    RHS1      shut      1
    RHS1      GC1       6
BOUNDS
* Note: variable lower bounds are 0 unless specified otherwise
 UP BND1      C0(1)     7.5
 UP BND1      C1(1)     7.5
 LI BND1      I2(2)     0
 BV BND1      B3(0)   
 FR BND1      C4(1)   
 LO BND1      S5(2)     3
 SC BND1      S5(2)     8
 LO BND1      N6(2)     3
 SC BND1      N6(2)     1e+30
 BV BND1      B7(0)   
 UP BND1      C8(1)     6
SOS
 S1 s0
    C0(1)        1
    C1(1)        2
INDICATORS
 IF shut      B3(0)     0
 IF GC1       B3(0)     1
ENDATA
