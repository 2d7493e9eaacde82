* SCIP STATISTICS
*   Problem name     : mill
*   Variables        : 9 (2 binary, 1 integer, 1 implicit integer, 5 continuous)
*   Constraints      : 8
NAME          mill
OBJSENSE
  MAX
ROWS
 N  Obj 
 L  wood 
 L  swing 
 L  indlin_shut 
 L  indlin_keep 
COLUMNS
    INTSTART       'MARKER'                                 'INTORG'                                
    k              indlin_shut                           1  Obj                                   5 
    k              swing                                -1  wood                                  2 
    open           Obj                                  -6 
    idle           Obj                                   0 
    INTEND         'MARKER'                                 'INTEND'                                
    cut[0]         wood                                  1  Obj                                   3 
    cut[1]         wood                                  1  Obj                                   1 
    cut[2]         Obj                                   4  wood                                  1 
    stock          swing                                 1  indlin_keep                          -1 
    stock          Obj                                  -1 
RHS
    RHS            wood                               19.5  swing                                 2 
    RHS            indlin_shut                           1  indlin_keep                          -1 
    RHS            Obj                                 -11 
RANGES
    RANGE          swing                                 6 
BOUNDS
 BV Bound          open                                    
 BV Bound          idle                                    
 PL Bound          k                                       
 UP Bound          cut[1]                              7.5 
 FR Bound          stock                                   
 UP Bound          cut[2]                              7.5 
 UP Bound          cut[0]                              7.5 
SOS
 S1 one 
    cut[1]                                0
    k                                     1
 S2 near 
    cut[0]                                1
    cut[1]                                2
    cut[2]                                3
INDICATORS
 IF indlin_shut    open                                  0 
 IF indlin_keep    open                                  1 
ENDATA