\* Source Pyomo model name=pricing *\

max 
objective:
+38.0 y(0)
-26.0 y(1)
-40.0 y(2)
-54.0 y(3)
+19.0 y(4)
+43.0 y(5)
-12.0 y(6)
+4.0 y(7)
-1.0 y(8)
-13.0 y(9)
+2.0 y(10)
+2.0 y(11)
-54.0 y(12)
+57.0 y(13)
-82.0 y(14)
-26.0 y(15)
-26.0 y(16)
+57.0 y(17)
+77.0 y(18)
+2.0 y(19)
-12.0 y(20)
+21.0 y(21)
-9.0 y(22)
-12.0 y(23)
-1.0 y(24)
+21.0 y(25)
+21.0 y(26)
+12.0 y(27)
-20.0 y(28)
+12.0 y(29)

s.t.

c_u_covered_only_if(0)_:
+6 y(0)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 xc(x4)
+1 x(x5)
+1 x(x6)
<= 6

c_u_covered_only_if(1)_:
+6 y(1)
+1 xc(x1)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 x(x2)
+1 x(x6)
<= 6

c_u_covered_only_if(2)_:
+6 y(2)
+1 xc(x5)
+1 xc(x6)
+1 x(x1)
+1 x(x2)
+1 x(x3)
+1 x(x4)
<= 6

c_u_covered_only_if(3)_:
+6 y(3)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
<= 6

c_u_covered_only_if(4)_:
+6 y(4)
+1 x(x1)
+1 x(x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
<= 6

c_u_covered_only_if(5)_:
+6 y(5)
+1 xc(x1)
+1 xc(x5)
+1 xc(x6)
+1 x(x2)
+1 x(x3)
+1 x(x4)
<= 6

c_u_covered_only_if(6)_:
+6 y(6)
+1 xc(x1)
+1 xc(x2)
+1 xc(x5)
+1 x(x3)
+1 x(x4)
+1 x(x6)
<= 6

c_u_covered_only_if(7)_:
+6 y(7)
+1 xc(x1)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 xc(x6)
+1 x(x2)
<= 6

c_u_covered_only_if(8)_:
+6 y(8)
+1 xc(x3)
+1 xc(x5)
+1 x(x1)
+1 x(x2)
+1 x(x4)
+1 x(x6)
<= 6

c_u_covered_only_if(9)_:
+6 y(9)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 xc(x5)
+1 xc(x6)
+1 x(x4)
<= 6

c_u_covered_only_if(10)_:
+6 y(10)
+1 xc(x1)
+1 x(x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
<= 6

c_u_covered_only_if(11)_:
+6 y(11)
+1 xc(x1)
+1 x(x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
<= 6

c_u_covered_only_if(12)_:
+6 y(12)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
<= 6

c_u_covered_only_if(13)_:
+6 y(13)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 xc(x5)
+1 x(x4)
+1 x(x6)
<= 6

c_u_covered_only_if(14)_:
+6 y(14)
+1 xc(x1)
+1 xc(x2)
+1 xc(x5)
+1 xc(x6)
+1 x(x3)
+1 x(x4)
<= 6

c_u_covered_only_if(15)_:
+6 y(15)
+1 xc(x1)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 x(x2)
+1 x(x6)
<= 6

c_u_covered_only_if(16)_:
+6 y(16)
+1 xc(x1)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 x(x2)
+1 x(x6)
<= 6

c_u_covered_only_if(17)_:
+6 y(17)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 xc(x5)
+1 x(x4)
+1 x(x6)
<= 6

c_u_covered_only_if(18)_:
+6 y(18)
+1 xc(x1)
+1 xc(x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
<= 6

c_u_covered_only_if(19)_:
+6 y(19)
+1 xc(x1)
+1 x(x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
<= 6

c_u_covered_only_if(20)_:
+6 y(20)
+1 xc(x1)
+1 xc(x2)
+1 xc(x5)
+1 x(x3)
+1 x(x4)
+1 x(x6)
<= 6

c_u_covered_only_if(21)_:
+6 y(21)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 xc(x6)
+1 x(x1)
+1 x(x2)
<= 6

c_u_covered_only_if(22)_:
+6 y(22)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 x(x1)
+1 x(x2)
+1 x(x6)
<= 6

c_u_covered_only_if(23)_:
+6 y(23)
+1 xc(x3)
+1 x(x1)
+1 x(x2)
+1 x(x4)
+1 x(x5)
+1 x(x6)
<= 6

c_u_covered_only_if(24)_:
+6 y(24)
+1 xc(x3)
+1 xc(x5)
+1 x(x1)
+1 x(x2)
+1 x(x4)
+1 x(x6)
<= 6

c_u_covered_only_if(25)_:
+6 y(25)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 xc(x6)
+1 x(x1)
+1 x(x2)
<= 6

c_u_covered_only_if(26)_:
+6 y(26)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 xc(x6)
+1 x(x1)
+1 x(x2)
<= 6

c_u_covered_only_if(27)_:
+6 y(27)
+1 xc(x1)
+1 xc(x3)
+1 xc(x5)
+1 xc(x6)
+1 x(x2)
+1 x(x4)
<= 6

c_u_covered_only_if(28)_:
+6 y(28)
+1 xc(x3)
+1 xc(x4)
+1 x(x1)
+1 x(x2)
+1 x(x5)
+1 x(x6)
<= 6

c_u_covered_only_if(29)_:
+6 y(29)
+1 xc(x1)
+1 xc(x3)
+1 xc(x5)
+1 xc(x6)
+1 x(x2)
+1 x(x4)
<= 6

c_l_covered_if(0)_:
+1 y(0)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 xc(x4)
+1 x(x5)
+1 x(x6)
>= 1

c_l_covered_if(1)_:
+1 y(1)
+1 xc(x1)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 x(x2)
+1 x(x6)
>= 1

c_l_covered_if(2)_:
+1 y(2)
+1 xc(x5)
+1 xc(x6)
+1 x(x1)
+1 x(x2)
+1 x(x3)
+1 x(x4)
>= 1

c_l_covered_if(3)_:
+1 y(3)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
>= 1

c_l_covered_if(4)_:
+1 y(4)
+1 x(x1)
+1 x(x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
>= 1

c_l_covered_if(5)_:
+1 y(5)
+1 xc(x1)
+1 xc(x5)
+1 xc(x6)
+1 x(x2)
+1 x(x3)
+1 x(x4)
>= 1

c_l_covered_if(6)_:
+1 y(6)
+1 xc(x1)
+1 xc(x2)
+1 xc(x5)
+1 x(x3)
+1 x(x4)
+1 x(x6)
>= 1

c_l_covered_if(7)_:
+1 y(7)
+1 xc(x1)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 xc(x6)
+1 x(x2)
>= 1

c_l_covered_if(8)_:
+1 y(8)
+1 xc(x3)
+1 xc(x5)
+1 x(x1)
+1 x(x2)
+1 x(x4)
+1 x(x6)
>= 1

c_l_covered_if(9)_:
+1 y(9)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 xc(x5)
+1 xc(x6)
+1 x(x4)
>= 1

c_l_covered_if(10)_:
+1 y(10)
+1 xc(x1)
+1 x(x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
>= 1

c_l_covered_if(11)_:
+1 y(11)
+1 xc(x1)
+1 x(x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
>= 1

c_l_covered_if(12)_:
+1 y(12)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
>= 1

c_l_covered_if(13)_:
+1 y(13)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 xc(x5)
+1 x(x4)
+1 x(x6)
>= 1

c_l_covered_if(14)_:
+1 y(14)
+1 xc(x1)
+1 xc(x2)
+1 xc(x5)
+1 xc(x6)
+1 x(x3)
+1 x(x4)
>= 1

c_l_covered_if(15)_:
+1 y(15)
+1 xc(x1)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 x(x2)
+1 x(x6)
>= 1

c_l_covered_if(16)_:
+1 y(16)
+1 xc(x1)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 x(x2)
+1 x(x6)
>= 1

c_l_covered_if(17)_:
+1 y(17)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 xc(x5)
+1 x(x4)
+1 x(x6)
>= 1

c_l_covered_if(18)_:
+1 y(18)
+1 xc(x1)
+1 xc(x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
>= 1

c_l_covered_if(19)_:
+1 y(19)
+1 xc(x1)
+1 x(x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
>= 1

c_l_covered_if(20)_:
+1 y(20)
+1 xc(x1)
+1 xc(x2)
+1 xc(x5)
+1 x(x3)
+1 x(x4)
+1 x(x6)
>= 1

c_l_covered_if(21)_:
+1 y(21)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 xc(x6)
+1 x(x1)
+1 x(x2)
>= 1

c_l_covered_if(22)_:
+1 y(22)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 x(x1)
+1 x(x2)
+1 x(x6)
>= 1

c_l_covered_if(23)_:
+1 y(23)
+1 xc(x3)
+1 x(x1)
+1 x(x2)
+1 x(x4)
+1 x(x5)
+1 x(x6)
>= 1

c_l_covered_if(24)_:
+1 y(24)
+1 xc(x3)
+1 xc(x5)
+1 x(x1)
+1 x(x2)
+1 x(x4)
+1 x(x6)
>= 1

c_l_covered_if(25)_:
+1 y(25)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 xc(x6)
+1 x(x1)
+1 x(x2)
>= 1

c_l_covered_if(26)_:
+1 y(26)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 xc(x6)
+1 x(x1)
+1 x(x2)
>= 1

c_l_covered_if(27)_:
+1 y(27)
+1 xc(x1)
+1 xc(x3)
+1 xc(x5)
+1 xc(x6)
+1 x(x2)
+1 x(x4)
>= 1

c_l_covered_if(28)_:
+1 y(28)
+1 xc(x3)
+1 xc(x4)
+1 x(x1)
+1 x(x2)
+1 x(x5)
+1 x(x6)
>= 1

c_l_covered_if(29)_:
+1 y(29)
+1 xc(x1)
+1 xc(x3)
+1 xc(x5)
+1 xc(x6)
+1 x(x2)
+1 x(x4)
>= 1

c_u_degree_:
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 xc(x4)
+1 xc(x5)
+1 xc(x6)
+1 x(x1)
+1 x(x2)
+1 x(x3)
+1 x(x4)
+1 x(x5)
+1 x(x6)
<= 2

bounds
   0 <= y(0) <= 1
   0 <= y(1) <= 1
   0 <= y(2) <= 1
   0 <= y(3) <= 1
   0 <= y(4) <= 1
   0 <= y(5) <= 1
   0 <= y(6) <= 1
   0 <= y(7) <= 1
   0 <= y(8) <= 1
   0 <= y(9) <= 1
   0 <= y(10) <= 1
   0 <= y(11) <= 1
   0 <= y(12) <= 1
   0 <= y(13) <= 1
   0 <= y(14) <= 1
   0 <= y(15) <= 1
   0 <= y(16) <= 1
   0 <= y(17) <= 1
   0 <= y(18) <= 1
   0 <= y(19) <= 1
   0 <= y(20) <= 1
   0 <= y(21) <= 1
   0 <= y(22) <= 1
   0 <= y(23) <= 1
   0 <= y(24) <= 1
   0 <= y(25) <= 1
   0 <= y(26) <= 1
   0 <= y(27) <= 1
   0 <= y(28) <= 1
   0 <= y(29) <= 1
   0 <= xc(x1) <= 1
   0 <= xc(x2) <= 1
   0 <= xc(x3) <= 1
   0 <= xc(x4) <= 1
   0 <= xc(x5) <= 1
   0 <= xc(x6) <= 1
   0 <= x(x1) <= 1
   0 <= x(x2) <= 1
   0 <= x(x3) <= 1
   0 <= x(x4) <= 1
   0 <= x(x5) <= 1
   0 <= x(x6) <= 1
binary
  y(0)
  y(1)
  y(2)
  y(3)
  y(4)
  y(5)
  y(6)
  y(7)
  y(8)
  y(9)
  y(10)
  y(11)
  y(12)
  y(13)
  y(14)
  y(15)
  y(16)
  y(17)
  y(18)
  y(19)
  y(20)
  y(21)
  y(22)
  y(23)
  y(24)
  y(25)
  y(26)
  y(27)
  y(28)
  y(29)
  xc(x1)
  xc(x2)
  xc(x3)
  xc(x4)
  xc(x5)
  xc(x6)
  x(x1)
  x(x2)
  x(x3)
  x(x4)
  x(x5)
  x(x6)
end
