OBJSENSE
 MAX
NAME          mill
ROWS
 N  OBJ
 L  wood
 G  _C1
 L  _C2
 L  _C3
COLUMNS
    cut_(1,_2)  wood       1.000000000000e+00
    cut_(1,_2)  OBJ        3.000000000000e+00
    debt      OBJ        1.000000000000e+00
    MARK      'MARKER'                 'INTORG'
    k         wood       2.000000000000e+00
    k         _C1       -1.000000000000e+00
    k         _C2        1.000000000000e+00
    k         _C3        1.000000000000e+00
    k         OBJ        5.000000000000e+00
    MARK      'MARKER'                 'INTEND'
    name      _C1        1.000000000000e+00
    name      OBJ       -1.000000000000e+00
    MARK      'MARKER'                 'INTORG'
    open      _C2       -9.000000000000e+00
    open      OBJ       -6.000000000000e+00
    MARK      'MARKER'                 'INTEND'
    MARK      'MARKER'                 'INTORG'
    shift     _C3        1.000000000000e+00
    shift     OBJ        5.000000000000e-01
    MARK      'MARKER'                 'INTEND'
RHS
    RHS       wood       1.950000000000e+01
    RHS       _C1       -4.000000000000e+00
    RHS       _C2        1.000000000000e+00
    RHS       _C3        2.500000000000e+00
BOUNDS
 UP BND       cut_(1,_2)   7.500000000000e+00
 MI BND       debt    
 UP BND       debt      -2.000000000000e+00
 LO BND       k          0.000000000000e+00
 FR BND       name    
 BV BND       open    
 FR BND       shift   
ENDATA
