\ Model dish
\ LP format - for model browsing. Use MPS format to capture full model detail.
Minimize
  - 16 x[0] + 10 x[1] + 34 Constant + [ 4 x[0] ^2 - 4 x[0] * x[1]
   + 2 x[1] ^2 ] / 2 
Subject To
 rim: - x[0] + [ x[0] ^2 + x[0] * x[1] + 2 x[1] ^2 ] <= 4
Bounds
\ Note: variable lower bounds are 0 unless specified otherwise
 x[0] >= -5
 x[1] >= -5
 Constant = 1
End
