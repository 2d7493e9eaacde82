\* Source Pyomo model name=cover_master *\

min 
objective:
+1 missed(0)
+1 missed(5)
+1 missed(7)
+1 missed(9)
+1 missed(13)
+1 missed(17)
+1 missed(18)
+1 missed(21)
+1 missed(25)
+1 missed(26)
+1 missed(27)
+1 missed(29)
+18 x(always)
+11 x(x1)
+7 x(not_x1)
+5 x(x2)
+13 x(not_x2)
+10 x(x3)
+8 x(not_x3)
+5 x(x4)
+13 x(not_x4)
+10 x(x5)
+8 x(not_x5)
+2 x(x6)
+16 x(not_x6)
+6 x(x1_and_not_x2)
+5 x(x1_and_x3)
+6 x(x1_and_not_x3)
+5 x(not_x1_and_x3)
+2 x(not_x1_and_not_x3)
+3 x(x1_and_x4)
+8 x(x1_and_not_x4)
+2 x(not_x1_and_x4)
+5 x(not_x1_and_not_x4)
+6 x(x1_and_x5)
+5 x(x1_and_not_x5)
+4 x(not_x1_and_x5)
+3 x(not_x1_and_not_x5)
+1 x(x1_and_x6)
+10 x(x1_and_not_x6)
+1 x(not_x1_and_x6)
+6 x(not_x1_and_not_x6)
+2 x(x2_and_x3)
+3 x(x2_and_not_x3)
+8 x(not_x2_and_x3)
+5 x(not_x2_and_not_x3)
+5 x(x2_and_not_x4)
+5 x(not_x2_and_x4)
+8 x(not_x2_and_not_x4)
+3 x(x2_and_x5)
+2 x(x2_and_not_x5)
+7 x(not_x2_and_x5)
+6 x(not_x2_and_not_x5)
+1 x(x2_and_x6)
+4 x(x2_and_not_x6)
+1 x(not_x2_and_x6)
+12 x(not_x2_and_not_x6)
+5 x(x3_and_not_x4)
+6 x(x3_and_x5)
+4 x(x3_and_not_x5)
+4 x(not_x3_and_x5)
+4 x(not_x3_and_not_x5)
+10 x(x3_and_not_x6)
+2 x(not_x3_and_x6)
+6 x(not_x3_and_not_x6)
+4 x(x4_and_x5)
+1 x(x4_and_not_x5)
+6 x(not_x4_and_x5)
+7 x(not_x4_and_not_x5)
+5 x(x4_and_not_x6)
+2 x(not_x4_and_x6)
+11 x(not_x4_and_not_x6)
+8 x(x5_and_not_x6)

s.t.

c_l_covered(0)_:
+1 missed(0)
+1 x(always)
+1 x(x1)
+1 x(x2)
+1 x(x3)
+1 x(x4)
+1 x(not_x5)
+1 x(not_x6)
+1 x(x1_and_x3)
+1 x(x1_and_x4)
+1 x(x1_and_not_x5)
+1 x(x1_and_not_x6)
+1 x(x2_and_x3)
+1 x(x2_and_x4)
+1 x(x2_and_not_x5)
+1 x(x2_and_not_x6)
+1 x(x3_and_not_x5)
+1 x(x3_and_not_x6)
+1 x(x4_and_not_x5)
+1 x(x4_and_not_x6)
>= 1

c_l_covered(5)_:
+1 missed(5)
+1 x(always)
+1 x(x1)
+1 x(not_x2)
+1 x(not_x3)
+1 x(not_x4)
+1 x(x5)
+1 x(x6)
+1 x(x1_and_not_x2)
+1 x(x1_and_not_x3)
+1 x(x1_and_not_x4)
+1 x(x1_and_x5)
+1 x(x1_and_x6)
+1 x(not_x2_and_not_x3)
+1 x(not_x2_and_not_x4)
+1 x(not_x2_and_x5)
+1 x(not_x2_and_x6)
+1 x(not_x3_and_x5)
+1 x(not_x3_and_x6)
+1 x(not_x4_and_x5)
+1 x(not_x4_and_x6)
>= 1

c_l_covered(7)_:
+1 missed(7)
+1 x(always)
+1 x(x1)
+1 x(not_x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
+1 x(x1_and_not_x2)
+1 x(x1_and_x3)
+1 x(x1_and_x4)
+1 x(x1_and_x5)
+1 x(x1_and_x6)
+1 x(not_x2_and_x3)
+1 x(not_x2_and_x4)
+1 x(not_x2_and_x5)
+1 x(not_x2_and_x6)
+1 x(x3_and_x5)
+1 x(x3_and_x6)
+1 x(x4_and_x5)
+1 x(x4_and_x6)
>= 1

c_l_covered(9)_:
+1 missed(9)
+1 x(always)
+1 x(x1)
+1 x(x2)
+1 x(x3)
+1 x(not_x4)
+1 x(x5)
+1 x(x6)
+1 x(x1_and_x3)
+1 x(x1_and_not_x4)
+1 x(x1_and_x5)
+1 x(x1_and_x6)
+1 x(x2_and_x3)
+1 x(x2_and_not_x4)
+1 x(x2_and_x5)
+1 x(x2_and_x6)
+1 x(x3_and_not_x4)
+1 x(x3_and_x5)
+1 x(x3_and_x6)
+1 x(not_x4_and_x5)
+1 x(not_x4_and_x6)
>= 1

c_l_covered(13)_:
+1 missed(13)
+1 x(always)
+1 x(x1)
+1 x(x2)
+1 x(x3)
+1 x(not_x4)
+1 x(x5)
+1 x(not_x6)
+1 x(x1_and_x3)
+1 x(x1_and_not_x4)
+1 x(x1_and_x5)
+1 x(x1_and_not_x6)
+1 x(x2_and_x3)
+1 x(x2_and_not_x4)
+1 x(x2_and_x5)
+1 x(x2_and_not_x6)
+1 x(x3_and_not_x4)
+1 x(x3_and_x5)
+1 x(x3_and_not_x6)
+1 x(not_x4_and_x5)
+1 x(not_x4_and_not_x6)
+1 x(x5_and_not_x6)
>= 1

c_l_covered(17)_:
+1 missed(17)
+1 x(always)
+1 x(x1)
+1 x(x2)
+1 x(x3)
+1 x(not_x4)
+1 x(x5)
+1 x(not_x6)
+1 x(x1_and_x3)
+1 x(x1_and_not_x4)
+1 x(x1_and_x5)
+1 x(x1_and_not_x6)
+1 x(x2_and_x3)
+1 x(x2_and_not_x4)
+1 x(x2_and_x5)
+1 x(x2_and_not_x6)
+1 x(x3_and_not_x4)
+1 x(x3_and_x5)
+1 x(x3_and_not_x6)
+1 x(not_x4_and_x5)
+1 x(not_x4_and_not_x6)
+1 x(x5_and_not_x6)
>= 1

c_l_covered(18)_:
+1 missed(18)
+1 x(always)
+1 x(x1)
+1 x(x2)
+1 x(not_x3)
+1 x(not_x4)
+1 x(not_x5)
+1 x(not_x6)
+1 x(x1_and_not_x3)
+1 x(x1_and_not_x4)
+1 x(x1_and_not_x5)
+1 x(x1_and_not_x6)
+1 x(x2_and_not_x3)
+1 x(x2_and_not_x4)
+1 x(x2_and_not_x5)
+1 x(x2_and_not_x6)
+1 x(not_x3_and_not_x5)
+1 x(not_x3_and_not_x6)
+1 x(not_x4_and_not_x5)
+1 x(not_x4_and_not_x6)
>= 1

c_l_covered(21)_:
+1 missed(21)
+1 x(always)
+1 x(not_x1)
+1 x(not_x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
+1 x(not_x1_and_x3)
+1 x(not_x1_and_x4)
+1 x(not_x1_and_x5)
+1 x(not_x1_and_x6)
+1 x(not_x2_and_x3)
+1 x(not_x2_and_x4)
+1 x(not_x2_and_x5)
+1 x(not_x2_and_x6)
+1 x(x3_and_x5)
+1 x(x3_and_x6)
+1 x(x4_and_x5)
+1 x(x4_and_x6)
>= 1

c_l_covered(25)_:
+1 missed(25)
+1 x(always)
+1 x(not_x1)
+1 x(not_x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
+1 x(not_x1_and_x3)
+1 x(not_x1_and_x4)
+1 x(not_x1_and_x5)
+1 x(not_x1_and_x6)
+1 x(not_x2_and_x3)
+1 x(not_x2_and_x4)
+1 x(not_x2_and_x5)
+1 x(not_x2_and_x6)
+1 x(x3_and_x5)
+1 x(x3_and_x6)
+1 x(x4_and_x5)
+1 x(x4_and_x6)
>= 1

c_l_covered(26)_:
+1 missed(26)
+1 x(always)
+1 x(not_x1)
+1 x(not_x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
+1 x(not_x1_and_x3)
+1 x(not_x1_and_x4)
+1 x(not_x1_and_x5)
+1 x(not_x1_and_x6)
+1 x(not_x2_and_x3)
+1 x(not_x2_and_x4)
+1 x(not_x2_and_x5)
+1 x(not_x2_and_x6)
+1 x(x3_and_x5)
+1 x(x3_and_x6)
+1 x(x4_and_x5)
+1 x(x4_and_x6)
>= 1

c_l_covered(27)_:
+1 missed(27)
+1 x(always)
+1 x(x1)
+1 x(not_x2)
+1 x(x3)
+1 x(not_x4)
+1 x(x5)
+1 x(x6)
+1 x(x1_and_not_x2)
+1 x(x1_and_x3)
+1 x(x1_and_not_x4)
+1 x(x1_and_x5)
+1 x(x1_and_x6)
+1 x(not_x2_and_x3)
+1 x(not_x2_and_not_x4)
+1 x(not_x2_and_x5)
+1 x(not_x2_and_x6)
+1 x(x3_and_not_x4)
+1 x(x3_and_x5)
+1 x(x3_and_x6)
+1 x(not_x4_and_x5)
+1 x(not_x4_and_x6)
>= 1

c_l_covered(29)_:
+1 missed(29)
+1 x(always)
+1 x(x1)
+1 x(not_x2)
+1 x(x3)
+1 x(not_x4)
+1 x(x5)
+1 x(x6)
+1 x(x1_and_not_x2)
+1 x(x1_and_x3)
+1 x(x1_and_not_x4)
+1 x(x1_and_x5)
+1 x(x1_and_x6)
+1 x(not_x2_and_x3)
+1 x(not_x2_and_not_x4)
+1 x(not_x2_and_x5)
+1 x(not_x2_and_x6)
+1 x(x3_and_not_x4)
+1 x(x3_and_x5)
+1 x(x3_and_x6)
+1 x(not_x4_and_x5)
+1 x(not_x4_and_x6)
>= 1

c_u_budget_:
+1 x(always)
+1 x(x1)
+1 x(not_x1)
+1 x(x2)
+1 x(not_x2)
+1 x(x3)
+1 x(not_x3)
+1 x(x4)
+1 x(not_x4)
+1 x(x5)
+1 x(not_x5)
+1 x(x6)
+1 x(not_x6)
+1 x(x1_and_not_x2)
+1 x(not_x1_and_x2)
+1 x(x1_and_x3)
+1 x(x1_and_not_x3)
+1 x(not_x1_and_x3)
+1 x(not_x1_and_not_x3)
+1 x(x1_and_x4)
+1 x(x1_and_not_x4)
+1 x(not_x1_and_x4)
+1 x(not_x1_and_not_x4)
+1 x(x1_and_x5)
+1 x(x1_and_not_x5)
+1 x(not_x1_and_x5)
+1 x(not_x1_and_not_x5)
+1 x(x1_and_x6)
+1 x(x1_and_not_x6)
+1 x(not_x1_and_x6)
+1 x(not_x1_and_not_x6)
+1 x(x2_and_x3)
+1 x(x2_and_not_x3)
+1 x(not_x2_and_x3)
+1 x(not_x2_and_not_x3)
+1 x(x2_and_x4)
+1 x(x2_and_not_x4)
+1 x(not_x2_and_x4)
+1 x(not_x2_and_not_x4)
+1 x(x2_and_x5)
+1 x(x2_and_not_x5)
+1 x(not_x2_and_x5)
+1 x(not_x2_and_not_x5)
+1 x(x2_and_x6)
+1 x(x2_and_not_x6)
+1 x(not_x2_and_x6)
+1 x(not_x2_and_not_x6)
+1 x(x3_and_not_x4)
+1 x(x3_and_x5)
+1 x(x3_and_not_x5)
+1 x(not_x3_and_x5)
+1 x(not_x3_and_not_x5)
+1 x(x3_and_x6)
+1 x(x3_and_not_x6)
+1 x(not_x3_and_x6)
+1 x(not_x3_and_not_x6)
+1 x(x4_and_x5)
+1 x(x4_and_not_x5)
+1 x(not_x4_and_x5)
+1 x(not_x4_and_not_x5)
+1 x(x4_and_x6)
+1 x(x4_and_not_x6)
+1 x(not_x4_and_x6)
+1 x(not_x4_and_not_x6)
+1 x(x5_and_not_x6)
<= 2

bounds
   0 <= missed(0) <= +inf
   0 <= missed(5) <= +inf
   0 <= missed(7) <= +inf
   0 <= missed(9) <= +inf
   0 <= missed(13) <= +inf
   0 <= missed(17) <= +inf
   0 <= missed(18) <= +inf
   0 <= missed(21) <= +inf
   0 <= missed(25) <= +inf
   0 <= missed(26) <= +inf
   0 <= missed(27) <= +inf
   0 <= missed(29) <= +inf
   0 <= x(always) <= 1
   0 <= x(x1) <= 1
   0 <= x(not_x1) <= 1
   0 <= x(x2) <= 1
   0 <= x(not_x2) <= 1
   0 <= x(x3) <= 1
   0 <= x(not_x3) <= 1
   0 <= x(x4) <= 1
   0 <= x(not_x4) <= 1
   0 <= x(x5) <= 1
   0 <= x(not_x5) <= 1
   0 <= x(x6) <= 1
   0 <= x(not_x6) <= 1
   0 <= x(x1_and_not_x2) <= 1
   0 <= x(not_x1_and_x2) <= 1
   0 <= x(x1_and_x3) <= 1
   0 <= x(x1_and_not_x3) <= 1
   0 <= x(not_x1_and_x3) <= 1
   0 <= x(not_x1_and_not_x3) <= 1
   0 <= x(x1_and_x4) <= 1
   0 <= x(x1_and_not_x4) <= 1
   0 <= x(not_x1_and_x4) <= 1
   0 <= x(not_x1_and_not_x4) <= 1
   0 <= x(x1_and_x5) <= 1
   0 <= x(x1_and_not_x5) <= 1
   0 <= x(not_x1_and_x5) <= 1
   0 <= x(not_x1_and_not_x5) <= 1
   0 <= x(x1_and_x6) <= 1
   0 <= x(x1_and_not_x6) <= 1
   0 <= x(not_x1_and_x6) <= 1
   0 <= x(not_x1_and_not_x6) <= 1
   0 <= x(x2_and_x3) <= 1
   0 <= x(x2_and_not_x3) <= 1
   0 <= x(not_x2_and_x3) <= 1
   0 <= x(not_x2_and_not_x3) <= 1
   0 <= x(x2_and_x4) <= 1
   0 <= x(x2_and_not_x4) <= 1
   0 <= x(not_x2_and_x4) <= 1
   0 <= x(not_x2_and_not_x4) <= 1
   0 <= x(x2_and_x5) <= 1
   0 <= x(x2_and_not_x5) <= 1
   0 <= x(not_x2_and_x5) <= 1
   0 <= x(not_x2_and_not_x5) <= 1
   0 <= x(x2_and_x6) <= 1
   0 <= x(x2_and_not_x6) <= 1
   0 <= x(not_x2_and_x6) <= 1
   0 <= x(not_x2_and_not_x6) <= 1
   0 <= x(x3_and_not_x4) <= 1
   0 <= x(x3_and_x5) <= 1
   0 <= x(x3_and_not_x5) <= 1
   0 <= x(not_x3_and_x5) <= 1
   0 <= x(not_x3_and_not_x5) <= 1
   0 <= x(x3_and_x6) <= 1
   0 <= x(x3_and_not_x6) <= 1
   0 <= x(not_x3_and_x6) <= 1
   0 <= x(not_x3_and_not_x6) <= 1
   0 <= x(x4_and_x5) <= 1
   0 <= x(x4_and_not_x5) <= 1
   0 <= x(not_x4_and_x5) <= 1
   0 <= x(not_x4_and_not_x5) <= 1
   0 <= x(x4_and_x6) <= 1
   0 <= x(x4_and_not_x6) <= 1
   0 <= x(not_x4_and_x6) <= 1
   0 <= x(not_x4_and_not_x6) <= 1
   0 <= x(x5_and_not_x6) <= 1
general
  missed(0)
  missed(5)
  missed(7)
  missed(9)
  missed(13)
  missed(17)
  missed(18)
  missed(21)
  missed(25)
  missed(26)
  missed(27)
  missed(29)
binary
  x(always)
  x(x1)
  x(not_x1)
  x(x2)
  x(not_x2)
  x(x3)
  x(not_x3)
  x(x4)
  x(not_x4)
  x(x5)
  x(not_x5)
  x(x6)
  x(not_x6)
  x(x1_and_not_x2)
  x(not_x1_and_x2)
  x(x1_and_x3)
  x(x1_and_not_x3)
  x(not_x1_and_x3)
  x(not_x1_and_not_x3)
  x(x1_and_x4)
  x(x1_and_not_x4)
  x(not_x1_and_x4)
  x(not_x1_and_not_x4)
  x(x1_and_x5)
  x(x1_and_not_x5)
  x(not_x1_and_x5)
  x(not_x1_and_not_x5)
  x(x1_and_x6)
  x(x1_and_not_x6)
  x(not_x1_and_x6)
  x(not_x1_and_not_x6)
  x(x2_and_x3)
  x(x2_and_not_x3)
  x(not_x2_and_x3)
  x(not_x2_and_not_x3)
  x(x2_and_x4)
  x(x2_and_not_x4)
  x(not_x2_and_x4)
  x(not_x2_and_not_x4)
  x(x2_and_x5)
  x(x2_and_not_x5)
  x(not_x2_and_x5)
  x(not_x2_and_not_x5)
  x(x2_and_x6)
  x(x2_and_not_x6)
  x(not_x2_and_x6)
  x(not_x2_and_not_x6)
  x(x3_and_not_x4)
  x(x3_and_x5)
  x(x3_and_not_x5)
  x(not_x3_and_x5)
  x(not_x3_and_not_x5)
  x(x3_and_x6)
  x(x3_and_not_x6)
  x(not_x3_and_x6)
  x(not_x3_and_not_x6)
  x(x4_and_x5)
  x(x4_and_not_x5)
  x(not_x4_and_x5)
  x(not_x4_and_not_x5)
  x(x4_and_x6)
  x(x4_and_not_x6)
  x(not_x4_and_x6)
  x(not_x4_and_not_x6)
  x(x5_and_not_x6)
end
