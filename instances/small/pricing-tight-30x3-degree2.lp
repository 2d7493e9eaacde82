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

c_u_covered_only_if(0_1)_:
+1 y(0)
+1 xc(x1)
<= 1

c_u_covered_only_if(0_3)_:
+1 y(0)
+1 xc(x2)
<= 1

c_u_covered_only_if(0_5)_:
+1 y(0)
+1 xc(x3)
<= 1

c_u_covered_only_if(0_7)_:
+1 y(0)
+1 xc(x4)
<= 1

c_u_covered_only_if(0_8)_:
+1 y(0)
+1 x(x5)
<= 1

c_u_covered_only_if(0_10)_:
+1 y(0)
+1 x(x6)
<= 1

c_u_covered_only_if(4_0)_:
+1 y(4)
+1 x(x1)
<= 1

c_u_covered_only_if(4_2)_:
+1 y(4)
+1 x(x2)
<= 1

c_u_covered_only_if(4_4)_:
+1 y(4)
+1 x(x3)
<= 1

c_u_covered_only_if(4_6)_:
+1 y(4)
+1 x(x4)
<= 1

c_u_covered_only_if(4_8)_:
+1 y(4)
+1 x(x5)
<= 1

c_u_covered_only_if(4_10)_:
+1 y(4)
+1 x(x6)
<= 1

c_u_covered_only_if(5_1)_:
+1 y(5)
+1 xc(x1)
<= 1

c_u_covered_only_if(5_2)_:
+1 y(5)
+1 x(x2)
<= 1

c_u_covered_only_if(5_4)_:
+1 y(5)
+1 x(x3)
<= 1

c_u_covered_only_if(5_6)_:
+1 y(5)
+1 x(x4)
<= 1

c_u_covered_only_if(5_9)_:
+1 y(5)
+1 xc(x5)
<= 1

c_u_covered_only_if(5_11)_:
+1 y(5)
+1 xc(x6)
<= 1

c_u_covered_only_if(7_1)_:
+1 y(7)
+1 xc(x1)
<= 1

c_u_covered_only_if(7_2)_:
+1 y(7)
+1 x(x2)
<= 1

c_u_covered_only_if(7_5)_:
+1 y(7)
+1 xc(x3)
<= 1

c_u_covered_only_if(7_7)_:
+1 y(7)
+1 xc(x4)
<= 1

c_u_covered_only_if(7_9)_:
+1 y(7)
+1 xc(x5)
<= 1

c_u_covered_only_if(7_11)_:
+1 y(7)
+1 xc(x6)
<= 1

c_u_covered_only_if(10_1)_:
+1 y(10)
+1 xc(x1)
<= 1

c_u_covered_only_if(10_2)_:
+1 y(10)
+1 x(x2)
<= 1

c_u_covered_only_if(10_4)_:
+1 y(10)
+1 x(x3)
<= 1

c_u_covered_only_if(10_6)_:
+1 y(10)
+1 x(x4)
<= 1

c_u_covered_only_if(10_8)_:
+1 y(10)
+1 x(x5)
<= 1

c_u_covered_only_if(10_10)_:
+1 y(10)
+1 x(x6)
<= 1

c_u_covered_only_if(11_1)_:
+1 y(11)
+1 xc(x1)
<= 1

c_u_covered_only_if(11_2)_:
+1 y(11)
+1 x(x2)
<= 1

c_u_covered_only_if(11_4)_:
+1 y(11)
+1 x(x3)
<= 1

c_u_covered_only_if(11_6)_:
+1 y(11)
+1 x(x4)
<= 1

c_u_covered_only_if(11_8)_:
+1 y(11)
+1 x(x5)
<= 1

c_u_covered_only_if(11_10)_:
+1 y(11)
+1 x(x6)
<= 1

c_u_covered_only_if(13_1)_:
+1 y(13)
+1 xc(x1)
<= 1

c_u_covered_only_if(13_3)_:
+1 y(13)
+1 xc(x2)
<= 1

c_u_covered_only_if(13_5)_:
+1 y(13)
+1 xc(x3)
<= 1

c_u_covered_only_if(13_6)_:
+1 y(13)
+1 x(x4)
<= 1

c_u_covered_only_if(13_9)_:
+1 y(13)
+1 xc(x5)
<= 1

c_u_covered_only_if(13_10)_:
+1 y(13)
+1 x(x6)
<= 1

c_u_covered_only_if(17_1)_:
+1 y(17)
+1 xc(x1)
<= 1

c_u_covered_only_if(17_3)_:
+1 y(17)
+1 xc(x2)
<= 1

c_u_covered_only_if(17_5)_:
+1 y(17)
+1 xc(x3)
<= 1

c_u_covered_only_if(17_6)_:
+1 y(17)
+1 x(x4)
<= 1

c_u_covered_only_if(17_9)_:
+1 y(17)
+1 xc(x5)
<= 1

c_u_covered_only_if(17_10)_:
+1 y(17)
+1 x(x6)
<= 1

c_u_covered_only_if(18_1)_:
+1 y(18)
+1 xc(x1)
<= 1

c_u_covered_only_if(18_3)_:
+1 y(18)
+1 xc(x2)
<= 1

c_u_covered_only_if(18_4)_:
+1 y(18)
+1 x(x3)
<= 1

c_u_covered_only_if(18_6)_:
+1 y(18)
+1 x(x4)
<= 1

c_u_covered_only_if(18_8)_:
+1 y(18)
+1 x(x5)
<= 1

c_u_covered_only_if(18_10)_:
+1 y(18)
+1 x(x6)
<= 1

c_u_covered_only_if(19_1)_:
+1 y(19)
+1 xc(x1)
<= 1

c_u_covered_only_if(19_2)_:
+1 y(19)
+1 x(x2)
<= 1

c_u_covered_only_if(19_4)_:
+1 y(19)
+1 x(x3)
<= 1

c_u_covered_only_if(19_6)_:
+1 y(19)
+1 x(x4)
<= 1

c_u_covered_only_if(19_8)_:
+1 y(19)
+1 x(x5)
<= 1

c_u_covered_only_if(19_10)_:
+1 y(19)
+1 x(x6)
<= 1

c_u_covered_only_if(21_0)_:
+1 y(21)
+1 x(x1)
<= 1

c_u_covered_only_if(21_2)_:
+1 y(21)
+1 x(x2)
<= 1

c_u_covered_only_if(21_5)_:
+1 y(21)
+1 xc(x3)
<= 1

c_u_covered_only_if(21_7)_:
+1 y(21)
+1 xc(x4)
<= 1

c_u_covered_only_if(21_9)_:
+1 y(21)
+1 xc(x5)
<= 1

c_u_covered_only_if(21_11)_:
+1 y(21)
+1 xc(x6)
<= 1

c_u_covered_only_if(25_0)_:
+1 y(25)
+1 x(x1)
<= 1

c_u_covered_only_if(25_2)_:
+1 y(25)
+1 x(x2)
<= 1

c_u_covered_only_if(25_5)_:
+1 y(25)
+1 xc(x3)
<= 1

c_u_covered_only_if(25_7)_:
+1 y(25)
+1 xc(x4)
<= 1

c_u_covered_only_if(25_9)_:
+1 y(25)
+1 xc(x5)
<= 1

c_u_covered_only_if(25_11)_:
+1 y(25)
+1 xc(x6)
<= 1

c_u_covered_only_if(26_0)_:
+1 y(26)
+1 x(x1)
<= 1

c_u_covered_only_if(26_2)_:
+1 y(26)
+1 x(x2)
<= 1

c_u_covered_only_if(26_5)_:
+1 y(26)
+1 xc(x3)
<= 1

c_u_covered_only_if(26_7)_:
+1 y(26)
+1 xc(x4)
<= 1

c_u_covered_only_if(26_9)_:
+1 y(26)
+1 xc(x5)
<= 1

c_u_covered_only_if(26_11)_:
+1 y(26)
+1 xc(x6)
<= 1

c_u_covered_only_if(27_1)_:
+1 y(27)
+1 xc(x1)
<= 1

c_u_covered_only_if(27_2)_:
+1 y(27)
+1 x(x2)
<= 1

c_u_covered_only_if(27_5)_:
+1 y(27)
+1 xc(x3)
<= 1

c_u_covered_only_if(27_6)_:
+1 y(27)
+1 x(x4)
<= 1

c_u_covered_only_if(27_9)_:
+1 y(27)
+1 xc(x5)
<= 1

c_u_covered_only_if(27_11)_:
+1 y(27)
+1 xc(x6)
<= 1

c_u_covered_only_if(29_1)_:
+1 y(29)
+1 xc(x1)
<= 1

c_u_covered_only_if(29_2)_:
+1 y(29)
+1 x(x2)
<= 1

c_u_covered_only_if(29_5)_:
+1 y(29)
+1 xc(x3)
<= 1

c_u_covered_only_if(29_6)_:
+1 y(29)
+1 x(x4)
<= 1

c_u_covered_only_if(29_9)_:
+1 y(29)
+1 xc(x5)
<= 1

c_u_covered_only_if(29_11)_:
+1 y(29)
+1 xc(x6)
<= 1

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

c_l_covered_if(6)_:
+1 y(6)
+1 xc(x1)
+1 xc(x2)
+1 xc(x5)
+1 x(x3)
+1 x(x4)
+1 x(x6)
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

c_l_covered_if(12)_:
+1 y(12)
+1 xc(x1)
+1 xc(x2)
+1 xc(x3)
+1 x(x4)
+1 x(x5)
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

c_l_covered_if(20)_:
+1 y(20)
+1 xc(x1)
+1 xc(x2)
+1 xc(x5)
+1 x(x3)
+1 x(x4)
+1 x(x6)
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

c_l_covered_if(28)_:
+1 y(28)
+1 xc(x3)
+1 xc(x4)
+1 x(x1)
+1 x(x2)
+1 x(x5)
+1 x(x6)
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
