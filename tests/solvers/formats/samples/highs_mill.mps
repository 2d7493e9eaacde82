NAME        
OBJSENSE
  MAX
ROWS
 N  Obj     
 L  wood    
 L  swing   
 L  few     
 L  shut    
COLUMNS
    cut       Obj       3
    cut       wood      1
    MARK0000  'MARKER'                 'INTORG'
    k         Obj       5
    k         wood      2
    k         swing     -1
    k         shut      1
    open      Obj       -6
    open      shut      -9
    MARK0001  'MARKER'                 'INTEND'
    stock     Obj       -1
    stock     swing     1
    batch     Obj       9
    batch     wood      1
    batch     few       1
    crew      Obj       9
    crew      wood      1
    crew      few       1
    MARK0002  'MARKER'                 'INTORG'
    idle      Obj       0
    MARK0003  'MARKER'                 'INTEND'
RHS
    RHS_V     Obj       -11
    RHS_V     wood      19.5
    RHS_V     swing     2
    RHS_V     few       2.8999999999999999
    RHS_V     shut      1
RANGES
    RANGE     swing     6
BOUNDS
 UP BOUND     cut       7.5
 LI BOUND     k         0
 BV BOUND     open    
 FR BOUND     stock   
 LO BOUND     batch     3
 SC BOUND     batch     8
 LO BOUND     crew      2
 SI BOUND     crew      6
 BV BOUND     idle    
ENDATA
