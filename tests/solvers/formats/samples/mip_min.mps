NAME          mill      FREE
ROWS
 N  OBJROW
 L  wood
 G  constr(1)
 L  constr(2)
COLUMNS
    cut(1,2) OBJROW  -3.         wood 1.          
    k OBJROW  -5.         wood 2.          
    k constr(1)  -1.         constr(2) 1.          
    open OBJROW 6.           constr(2)  -9.        
    stock OBJROW 1.           constr(1) 1.          
    C0000004 OBJROW  -1.        
RHS
    RHS wood 19.5         constr(1)  -4.        
    RHS constr(2) 1.          
BOUNDS
 UP BOUND cut(1,2) 7.5         
 UI BOUND k        1e+30
 BV BOUND open 1.          
 FR BOUND stock        1e+30
 MI BOUND C0000004       -1e+30
 UP BOUND C0000004  -2.        
ENDATA
