NAME dish
ROWS
 N  OBJ
 L  rim     
COLUMNS
    x[0]      OBJ       -16
    x[0]      rim       -1
    x[1]      OBJ       10
RHS
    RHS1      OBJ       -34
    RHS1      rim       4
BOUNDS
* Note: variable lower bounds are 0 unless specified otherwise
 LO BND1      x[0]      -5
 LO BND1      x[1]      -5
QUADOBJ
    x[0]      x[0]      4
    x[0]      x[1]      -2
    x[1]      x[1]      2
QCMATRIX   rim     
    x[0]      x[0]      1
    x[0]      x[1]      0.5
    x[1]      x[0]      0.5
    x[1]      x[1]      2
ENDATA
