\* Source Pyomo model name=lar_master *\

min 
objective:
+1 magnitude(x1)
+1 magnitude(not_x1)
+1 magnitude(x2)
+1 magnitude(not_x2)
+1 magnitude(x3)
+1 magnitude(not_x3)
+1 magnitude(x4)
+1 magnitude(not_x4)
+1 magnitude(x5)
+1 magnitude(not_x5)
+1 magnitude(x6)
+1 magnitude(not_x6)
+1 magnitude(x1_and_not_x2)
+1 magnitude(not_x1_and_x2)
+1 magnitude(x1_and_x3)
+1 magnitude(x1_and_not_x3)
+1 magnitude(not_x1_and_x3)
+1 magnitude(not_x1_and_not_x3)
+1 magnitude(x1_and_x4)
+1 magnitude(x1_and_not_x4)
+1 magnitude(not_x1_and_x4)
+1 magnitude(not_x1_and_not_x4)
+1 magnitude(x1_and_x5)
+1 magnitude(x1_and_not_x5)
+1 magnitude(not_x1_and_x5)
+1 magnitude(not_x1_and_not_x5)
+1 magnitude(x1_and_x6)
+1 magnitude(x1_and_not_x6)
+1 magnitude(not_x1_and_x6)
+1 magnitude(not_x1_and_not_x6)
+1 magnitude(x2_and_x3)
+1 magnitude(x2_and_not_x3)
+1 magnitude(not_x2_and_x3)
+1 magnitude(not_x2_and_not_x3)
+1 magnitude(x2_and_x4)
+1 magnitude(x2_and_not_x4)
+1 magnitude(not_x2_and_x4)
+1 magnitude(not_x2_and_not_x4)
+1 magnitude(x2_and_x5)
+1 magnitude(x2_and_not_x5)
+1 magnitude(not_x2_and_x5)
+1 magnitude(not_x2_and_not_x5)
+1 magnitude(x2_and_x6)
+1 magnitude(x2_and_not_x6)
+1 magnitude(not_x2_and_x6)
+1 magnitude(not_x2_and_not_x6)
+1 magnitude(x3_and_not_x4)
+1 magnitude(x3_and_x5)
+1 magnitude(x3_and_not_x5)
+1 magnitude(not_x3_and_x5)
+1 magnitude(not_x3_and_not_x5)
+1 magnitude(x3_and_x6)
+1 magnitude(x3_and_not_x6)
+1 magnitude(not_x3_and_x6)
+1 magnitude(not_x3_and_not_x6)
+1 magnitude(x4_and_x5)
+1 magnitude(x4_and_not_x5)
+1 magnitude(not_x4_and_x5)
+1 magnitude(not_x4_and_not_x5)
+1 magnitude(x4_and_x6)
+1 magnitude(x4_and_not_x6)
+1 magnitude(not_x4_and_x6)
+1 magnitude(not_x4_and_not_x6)
+1 magnitude(x5_and_not_x6)
+1 e(0)
+1 e(1)
+1 e(2)
+1 e(3)
+1 e(4)
+1 e(5)
+1 e(6)
+1 e(7)
+1 e(8)
+1 e(9)
+1 e(10)
+1 e(11)
+1 e(12)
+1 e(13)
+1 e(14)
+1 e(15)
+1 e(16)
+1 e(17)
+1 e(18)
+1 e(19)
+1 e(20)
+1 e(21)
+1 e(22)
+1 e(23)
+1 e(24)
+1 e(25)
+1 e(26)
+1 e(27)
+1 e(28)
+1 e(29)

s.t.

c_l_magnitude_covers(x1_1)_:
+1 magnitude(x1)
-1 beta(x1)
>= 0

c_l_magnitude_covers(x1_minus_1)_:
+1 magnitude(x1)
+1 beta(x1)
>= 0

c_l_magnitude_covers(not_x1_1)_:
+1 magnitude(not_x1)
-1 beta(not_x1)
>= 0

c_l_magnitude_covers(not_x1_minus_1)_:
+1 magnitude(not_x1)
+1 beta(not_x1)
>= 0

c_l_magnitude_covers(x2_1)_:
+1 magnitude(x2)
-1 beta(x2)
>= 0

c_l_magnitude_covers(x2_minus_1)_:
+1 magnitude(x2)
+1 beta(x2)
>= 0

c_l_magnitude_covers(not_x2_1)_:
+1 magnitude(not_x2)
-1 beta(not_x2)
>= 0

c_l_magnitude_covers(not_x2_minus_1)_:
+1 magnitude(not_x2)
+1 beta(not_x2)
>= 0

c_l_magnitude_covers(x3_1)_:
+1 magnitude(x3)
-1 beta(x3)
>= 0

c_l_magnitude_covers(x3_minus_1)_:
+1 magnitude(x3)
+1 beta(x3)
>= 0

c_l_magnitude_covers(not_x3_1)_:
+1 magnitude(not_x3)
-1 beta(not_x3)
>= 0

c_l_magnitude_covers(not_x3_minus_1)_:
+1 magnitude(not_x3)
+1 beta(not_x3)
>= 0

c_l_magnitude_covers(x4_1)_:
+1 magnitude(x4)
-1 beta(x4)
>= 0

c_l_magnitude_covers(x4_minus_1)_:
+1 magnitude(x4)
+1 beta(x4)
>= 0

c_l_magnitude_covers(not_x4_1)_:
+1 magnitude(not_x4)
-1 beta(not_x4)
>= 0

c_l_magnitude_covers(not_x4_minus_1)_:
+1 magnitude(not_x4)
+1 beta(not_x4)
>= 0

c_l_magnitude_covers(x5_1)_:
+1 magnitude(x5)
-1 beta(x5)
>= 0

c_l_magnitude_covers(x5_minus_1)_:
+1 magnitude(x5)
+1 beta(x5)
>= 0

c_l_magnitude_covers(not_x5_1)_:
+1 magnitude(not_x5)
-1 beta(not_x5)
>= 0

c_l_magnitude_covers(not_x5_minus_1)_:
+1 magnitude(not_x5)
+1 beta(not_x5)
>= 0

c_l_magnitude_covers(x6_1)_:
+1 magnitude(x6)
-1 beta(x6)
>= 0

c_l_magnitude_covers(x6_minus_1)_:
+1 magnitude(x6)
+1 beta(x6)
>= 0

c_l_magnitude_covers(not_x6_1)_:
+1 magnitude(not_x6)
-1 beta(not_x6)
>= 0

c_l_magnitude_covers(not_x6_minus_1)_:
+1 magnitude(not_x6)
+1 beta(not_x6)
>= 0

c_l_magnitude_covers(x1_and_not_x2_1)_:
+1 magnitude(x1_and_not_x2)
-1 beta(x1_and_not_x2)
>= 0

c_l_magnitude_covers(x1_and_not_x2_minus_1)_:
+1 magnitude(x1_and_not_x2)
+1 beta(x1_and_not_x2)
>= 0

c_l_magnitude_covers(not_x1_and_x2_1)_:
+1 magnitude(not_x1_and_x2)
-1 beta(not_x1_and_x2)
>= 0

c_l_magnitude_covers(not_x1_and_x2_minus_1)_:
+1 magnitude(not_x1_and_x2)
+1 beta(not_x1_and_x2)
>= 0

c_l_magnitude_covers(x1_and_x3_1)_:
+1 magnitude(x1_and_x3)
-1 beta(x1_and_x3)
>= 0

c_l_magnitude_covers(x1_and_x3_minus_1)_:
+1 magnitude(x1_and_x3)
+1 beta(x1_and_x3)
>= 0

c_l_magnitude_covers(x1_and_not_x3_1)_:
+1 magnitude(x1_and_not_x3)
-1 beta(x1_and_not_x3)
>= 0

c_l_magnitude_covers(x1_and_not_x3_minus_1)_:
+1 magnitude(x1_and_not_x3)
+1 beta(x1_and_not_x3)
>= 0

c_l_magnitude_covers(not_x1_and_x3_1)_:
+1 magnitude(not_x1_and_x3)
-1 beta(not_x1_and_x3)
>= 0

c_l_magnitude_covers(not_x1_and_x3_minus_1)_:
+1 magnitude(not_x1_and_x3)
+1 beta(not_x1_and_x3)
>= 0

c_l_magnitude_covers(not_x1_and_not_x3_1)_:
+1 magnitude(not_x1_and_not_x3)
-1 beta(not_x1_and_not_x3)
>= 0

c_l_magnitude_covers(not_x1_and_not_x3_minus_1)_:
+1 magnitude(not_x1_and_not_x3)
+1 beta(not_x1_and_not_x3)
>= 0

c_l_magnitude_covers(x1_and_x4_1)_:
+1 magnitude(x1_and_x4)
-1 beta(x1_and_x4)
>= 0

c_l_magnitude_covers(x1_and_x4_minus_1)_:
+1 magnitude(x1_and_x4)
+1 beta(x1_and_x4)
>= 0

c_l_magnitude_covers(x1_and_not_x4_1)_:
+1 magnitude(x1_and_not_x4)
-1 beta(x1_and_not_x4)
>= 0

c_l_magnitude_covers(x1_and_not_x4_minus_1)_:
+1 magnitude(x1_and_not_x4)
+1 beta(x1_and_not_x4)
>= 0

c_l_magnitude_covers(not_x1_and_x4_1)_:
+1 magnitude(not_x1_and_x4)
-1 beta(not_x1_and_x4)
>= 0

c_l_magnitude_covers(not_x1_and_x4_minus_1)_:
+1 magnitude(not_x1_and_x4)
+1 beta(not_x1_and_x4)
>= 0

c_l_magnitude_covers(not_x1_and_not_x4_1)_:
+1 magnitude(not_x1_and_not_x4)
-1 beta(not_x1_and_not_x4)
>= 0

c_l_magnitude_covers(not_x1_and_not_x4_minus_1)_:
+1 magnitude(not_x1_and_not_x4)
+1 beta(not_x1_and_not_x4)
>= 0

c_l_magnitude_covers(x1_and_x5_1)_:
+1 magnitude(x1_and_x5)
-1 beta(x1_and_x5)
>= 0

c_l_magnitude_covers(x1_and_x5_minus_1)_:
+1 magnitude(x1_and_x5)
+1 beta(x1_and_x5)
>= 0

c_l_magnitude_covers(x1_and_not_x5_1)_:
+1 magnitude(x1_and_not_x5)
-1 beta(x1_and_not_x5)
>= 0

c_l_magnitude_covers(x1_and_not_x5_minus_1)_:
+1 magnitude(x1_and_not_x5)
+1 beta(x1_and_not_x5)
>= 0

c_l_magnitude_covers(not_x1_and_x5_1)_:
+1 magnitude(not_x1_and_x5)
-1 beta(not_x1_and_x5)
>= 0

c_l_magnitude_covers(not_x1_and_x5_minus_1)_:
+1 magnitude(not_x1_and_x5)
+1 beta(not_x1_and_x5)
>= 0

c_l_magnitude_covers(not_x1_and_not_x5_1)_:
+1 magnitude(not_x1_and_not_x5)
-1 beta(not_x1_and_not_x5)
>= 0

c_l_magnitude_covers(not_x1_and_not_x5_minus_1)_:
+1 magnitude(not_x1_and_not_x5)
+1 beta(not_x1_and_not_x5)
>= 0

c_l_magnitude_covers(x1_and_x6_1)_:
+1 magnitude(x1_and_x6)
-1 beta(x1_and_x6)
>= 0

c_l_magnitude_covers(x1_and_x6_minus_1)_:
+1 magnitude(x1_and_x6)
+1 beta(x1_and_x6)
>= 0

c_l_magnitude_covers(x1_and_not_x6_1)_:
+1 magnitude(x1_and_not_x6)
-1 beta(x1_and_not_x6)
>= 0

c_l_magnitude_covers(x1_and_not_x6_minus_1)_:
+1 magnitude(x1_and_not_x6)
+1 beta(x1_and_not_x6)
>= 0

c_l_magnitude_covers(not_x1_and_x6_1)_:
+1 magnitude(not_x1_and_x6)
-1 beta(not_x1_and_x6)
>= 0

c_l_magnitude_covers(not_x1_and_x6_minus_1)_:
+1 magnitude(not_x1_and_x6)
+1 beta(not_x1_and_x6)
>= 0

c_l_magnitude_covers(not_x1_and_not_x6_1)_:
+1 magnitude(not_x1_and_not_x6)
-1 beta(not_x1_and_not_x6)
>= 0

c_l_magnitude_covers(not_x1_and_not_x6_minus_1)_:
+1 magnitude(not_x1_and_not_x6)
+1 beta(not_x1_and_not_x6)
>= 0

c_l_magnitude_covers(x2_and_x3_1)_:
+1 magnitude(x2_and_x3)
-1 beta(x2_and_x3)
>= 0

c_l_magnitude_covers(x2_and_x3_minus_1)_:
+1 magnitude(x2_and_x3)
+1 beta(x2_and_x3)
>= 0

c_l_magnitude_covers(x2_and_not_x3_1)_:
+1 magnitude(x2_and_not_x3)
-1 beta(x2_and_not_x3)
>= 0

c_l_magnitude_covers(x2_and_not_x3_minus_1)_:
+1 magnitude(x2_and_not_x3)
+1 beta(x2_and_not_x3)
>= 0

c_l_magnitude_covers(not_x2_and_x3_1)_:
+1 magnitude(not_x2_and_x3)
-1 beta(not_x2_and_x3)
>= 0

c_l_magnitude_covers(not_x2_and_x3_minus_1)_:
+1 magnitude(not_x2_and_x3)
+1 beta(not_x2_and_x3)
>= 0

c_l_magnitude_covers(not_x2_and_not_x3_1)_:
+1 magnitude(not_x2_and_not_x3)
-1 beta(not_x2_and_not_x3)
>= 0

c_l_magnitude_covers(not_x2_and_not_x3_minus_1)_:
+1 magnitude(not_x2_and_not_x3)
+1 beta(not_x2_and_not_x3)
>= 0

c_l_magnitude_covers(x2_and_x4_1)_:
+1 magnitude(x2_and_x4)
-1 beta(x2_and_x4)
>= 0

c_l_magnitude_covers(x2_and_x4_minus_1)_:
+1 magnitude(x2_and_x4)
+1 beta(x2_and_x4)
>= 0

c_l_magnitude_covers(x2_and_not_x4_1)_:
+1 magnitude(x2_and_not_x4)
-1 beta(x2_and_not_x4)
>= 0

c_l_magnitude_covers(x2_and_not_x4_minus_1)_:
+1 magnitude(x2_and_not_x4)
+1 beta(x2_and_not_x4)
>= 0

c_l_magnitude_covers(not_x2_and_x4_1)_:
+1 magnitude(not_x2_and_x4)
-1 beta(not_x2_and_x4)
>= 0

c_l_magnitude_covers(not_x2_and_x4_minus_1)_:
+1 magnitude(not_x2_and_x4)
+1 beta(not_x2_and_x4)
>= 0

c_l_magnitude_covers(not_x2_and_not_x4_1)_:
+1 magnitude(not_x2_and_not_x4)
-1 beta(not_x2_and_not_x4)
>= 0

c_l_magnitude_covers(not_x2_and_not_x4_minus_1)_:
+1 magnitude(not_x2_and_not_x4)
+1 beta(not_x2_and_not_x4)
>= 0

c_l_magnitude_covers(x2_and_x5_1)_:
+1 magnitude(x2_and_x5)
-1 beta(x2_and_x5)
>= 0

c_l_magnitude_covers(x2_and_x5_minus_1)_:
+1 magnitude(x2_and_x5)
+1 beta(x2_and_x5)
>= 0

c_l_magnitude_covers(x2_and_not_x5_1)_:
+1 magnitude(x2_and_not_x5)
-1 beta(x2_and_not_x5)
>= 0

c_l_magnitude_covers(x2_and_not_x5_minus_1)_:
+1 magnitude(x2_and_not_x5)
+1 beta(x2_and_not_x5)
>= 0

c_l_magnitude_covers(not_x2_and_x5_1)_:
+1 magnitude(not_x2_and_x5)
-1 beta(not_x2_and_x5)
>= 0

c_l_magnitude_covers(not_x2_and_x5_minus_1)_:
+1 magnitude(not_x2_and_x5)
+1 beta(not_x2_and_x5)
>= 0

c_l_magnitude_covers(not_x2_and_not_x5_1)_:
+1 magnitude(not_x2_and_not_x5)
-1 beta(not_x2_and_not_x5)
>= 0

c_l_magnitude_covers(not_x2_and_not_x5_minus_1)_:
+1 magnitude(not_x2_and_not_x5)
+1 beta(not_x2_and_not_x5)
>= 0

c_l_magnitude_covers(x2_and_x6_1)_:
+1 magnitude(x2_and_x6)
-1 beta(x2_and_x6)
>= 0

c_l_magnitude_covers(x2_and_x6_minus_1)_:
+1 magnitude(x2_and_x6)
+1 beta(x2_and_x6)
>= 0

c_l_magnitude_covers(x2_and_not_x6_1)_:
+1 magnitude(x2_and_not_x6)
-1 beta(x2_and_not_x6)
>= 0

c_l_magnitude_covers(x2_and_not_x6_minus_1)_:
+1 magnitude(x2_and_not_x6)
+1 beta(x2_and_not_x6)
>= 0

c_l_magnitude_covers(not_x2_and_x6_1)_:
+1 magnitude(not_x2_and_x6)
-1 beta(not_x2_and_x6)
>= 0

c_l_magnitude_covers(not_x2_and_x6_minus_1)_:
+1 magnitude(not_x2_and_x6)
+1 beta(not_x2_and_x6)
>= 0

c_l_magnitude_covers(not_x2_and_not_x6_1)_:
+1 magnitude(not_x2_and_not_x6)
-1 beta(not_x2_and_not_x6)
>= 0

c_l_magnitude_covers(not_x2_and_not_x6_minus_1)_:
+1 magnitude(not_x2_and_not_x6)
+1 beta(not_x2_and_not_x6)
>= 0

c_l_magnitude_covers(x3_and_not_x4_1)_:
+1 magnitude(x3_and_not_x4)
-1 beta(x3_and_not_x4)
>= 0

c_l_magnitude_covers(x3_and_not_x4_minus_1)_:
+1 magnitude(x3_and_not_x4)
+1 beta(x3_and_not_x4)
>= 0

c_l_magnitude_covers(x3_and_x5_1)_:
+1 magnitude(x3_and_x5)
-1 beta(x3_and_x5)
>= 0

c_l_magnitude_covers(x3_and_x5_minus_1)_:
+1 magnitude(x3_and_x5)
+1 beta(x3_and_x5)
>= 0

c_l_magnitude_covers(x3_and_not_x5_1)_:
+1 magnitude(x3_and_not_x5)
-1 beta(x3_and_not_x5)
>= 0

c_l_magnitude_covers(x3_and_not_x5_minus_1)_:
+1 magnitude(x3_and_not_x5)
+1 beta(x3_and_not_x5)
>= 0

c_l_magnitude_covers(not_x3_and_x5_1)_:
+1 magnitude(not_x3_and_x5)
-1 beta(not_x3_and_x5)
>= 0

c_l_magnitude_covers(not_x3_and_x5_minus_1)_:
+1 magnitude(not_x3_and_x5)
+1 beta(not_x3_and_x5)
>= 0

c_l_magnitude_covers(not_x3_and_not_x5_1)_:
+1 magnitude(not_x3_and_not_x5)
-1 beta(not_x3_and_not_x5)
>= 0

c_l_magnitude_covers(not_x3_and_not_x5_minus_1)_:
+1 magnitude(not_x3_and_not_x5)
+1 beta(not_x3_and_not_x5)
>= 0

c_l_magnitude_covers(x3_and_x6_1)_:
+1 magnitude(x3_and_x6)
-1 beta(x3_and_x6)
>= 0

c_l_magnitude_covers(x3_and_x6_minus_1)_:
+1 magnitude(x3_and_x6)
+1 beta(x3_and_x6)
>= 0

c_l_magnitude_covers(x3_and_not_x6_1)_:
+1 magnitude(x3_and_not_x6)
-1 beta(x3_and_not_x6)
>= 0

c_l_magnitude_covers(x3_and_not_x6_minus_1)_:
+1 magnitude(x3_and_not_x6)
+1 beta(x3_and_not_x6)
>= 0

c_l_magnitude_covers(not_x3_and_x6_1)_:
+1 magnitude(not_x3_and_x6)
-1 beta(not_x3_and_x6)
>= 0

c_l_magnitude_covers(not_x3_and_x6_minus_1)_:
+1 magnitude(not_x3_and_x6)
+1 beta(not_x3_and_x6)
>= 0

c_l_magnitude_covers(not_x3_and_not_x6_1)_:
+1 magnitude(not_x3_and_not_x6)
-1 beta(not_x3_and_not_x6)
>= 0

c_l_magnitude_covers(not_x3_and_not_x6_minus_1)_:
+1 magnitude(not_x3_and_not_x6)
+1 beta(not_x3_and_not_x6)
>= 0

c_l_magnitude_covers(x4_and_x5_1)_:
+1 magnitude(x4_and_x5)
-1 beta(x4_and_x5)
>= 0

c_l_magnitude_covers(x4_and_x5_minus_1)_:
+1 magnitude(x4_and_x5)
+1 beta(x4_and_x5)
>= 0

c_l_magnitude_covers(x4_and_not_x5_1)_:
+1 magnitude(x4_and_not_x5)
-1 beta(x4_and_not_x5)
>= 0

c_l_magnitude_covers(x4_and_not_x5_minus_1)_:
+1 magnitude(x4_and_not_x5)
+1 beta(x4_and_not_x5)
>= 0

c_l_magnitude_covers(not_x4_and_x5_1)_:
+1 magnitude(not_x4_and_x5)
-1 beta(not_x4_and_x5)
>= 0

c_l_magnitude_covers(not_x4_and_x5_minus_1)_:
+1 magnitude(not_x4_and_x5)
+1 beta(not_x4_and_x5)
>= 0

c_l_magnitude_covers(not_x4_and_not_x5_1)_:
+1 magnitude(not_x4_and_not_x5)
-1 beta(not_x4_and_not_x5)
>= 0

c_l_magnitude_covers(not_x4_and_not_x5_minus_1)_:
+1 magnitude(not_x4_and_not_x5)
+1 beta(not_x4_and_not_x5)
>= 0

c_l_magnitude_covers(x4_and_x6_1)_:
+1 magnitude(x4_and_x6)
-1 beta(x4_and_x6)
>= 0

c_l_magnitude_covers(x4_and_x6_minus_1)_:
+1 magnitude(x4_and_x6)
+1 beta(x4_and_x6)
>= 0

c_l_magnitude_covers(x4_and_not_x6_1)_:
+1 magnitude(x4_and_not_x6)
-1 beta(x4_and_not_x6)
>= 0

c_l_magnitude_covers(x4_and_not_x6_minus_1)_:
+1 magnitude(x4_and_not_x6)
+1 beta(x4_and_not_x6)
>= 0

c_l_magnitude_covers(not_x4_and_x6_1)_:
+1 magnitude(not_x4_and_x6)
-1 beta(not_x4_and_x6)
>= 0

c_l_magnitude_covers(not_x4_and_x6_minus_1)_:
+1 magnitude(not_x4_and_x6)
+1 beta(not_x4_and_x6)
>= 0

c_l_magnitude_covers(not_x4_and_not_x6_1)_:
+1 magnitude(not_x4_and_not_x6)
-1 beta(not_x4_and_not_x6)
>= 0

c_l_magnitude_covers(not_x4_and_not_x6_minus_1)_:
+1 magnitude(not_x4_and_not_x6)
+1 beta(not_x4_and_not_x6)
>= 0

c_l_magnitude_covers(x5_and_not_x6_1)_:
+1 magnitude(x5_and_not_x6)
-1 beta(x5_and_not_x6)
>= 0

c_l_magnitude_covers(x5_and_not_x6_minus_1)_:
+1 magnitude(x5_and_not_x6)
+1 beta(x5_and_not_x6)
>= 0

c_l_underfit(0)_:
+1 e(0)
+1 beta(x1)
+1 beta(x2)
+1 beta(x3)
+1 beta(x4)
+1 beta(not_x5)
+1 beta(not_x6)
+1 beta(x1_and_x3)
+1 beta(x1_and_x4)
+1 beta(x1_and_not_x5)
+1 beta(x1_and_not_x6)
+1 beta(x2_and_x3)
+1 beta(x2_and_x4)
+1 beta(x2_and_not_x5)
+1 beta(x2_and_not_x6)
+1 beta(x3_and_not_x5)
+1 beta(x3_and_not_x6)
+1 beta(x4_and_not_x5)
+1 beta(x4_and_not_x6)
+1 beta0
>= 1.687

c_l_underfit(1)_:
+1 e(1)
+1 beta(x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(x4)
+1 beta(x5)
+1 beta(not_x6)
+1 beta(x1_and_not_x2)
+1 beta(x1_and_x3)
+1 beta(x1_and_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_not_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_not_x6)
+1 beta(x3_and_x5)
+1 beta(x3_and_not_x6)
+1 beta(x4_and_x5)
+1 beta(x4_and_not_x6)
+1 beta(x5_and_not_x6)
+1 beta0
>= -1.14

c_l_underfit(2)_:
+1 e(2)
+1 beta(not_x1)
+1 beta(not_x2)
+1 beta(not_x3)
+1 beta(not_x4)
+1 beta(x5)
+1 beta(x6)
+1 beta(not_x1_and_not_x3)
+1 beta(not_x1_and_not_x4)
+1 beta(not_x1_and_x5)
+1 beta(not_x1_and_x6)
+1 beta(not_x2_and_not_x3)
+1 beta(not_x2_and_not_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_x6)
+1 beta(not_x3_and_x5)
+1 beta(not_x3_and_x6)
+1 beta(not_x4_and_x5)
+1 beta(not_x4_and_x6)
+1 beta0
>= -0.121

c_l_underfit(3)_:
+1 e(3)
+1 beta(x1)
+1 beta(x2)
+1 beta(x3)
+1 beta(not_x4)
+1 beta(not_x5)
+1 beta(not_x6)
+1 beta(x1_and_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_not_x5)
+1 beta(x1_and_not_x6)
+1 beta(x2_and_x3)
+1 beta(x2_and_not_x4)
+1 beta(x2_and_not_x5)
+1 beta(x2_and_not_x6)
+1 beta(x3_and_not_x4)
+1 beta(x3_and_not_x5)
+1 beta(x3_and_not_x6)
+1 beta(not_x4_and_not_x5)
+1 beta(not_x4_and_not_x6)
+1 beta0
>= 0.331

c_l_underfit(4)_:
+1 e(4)
+1 beta(not_x1)
+1 beta(not_x2)
+1 beta(not_x3)
+1 beta(not_x4)
+1 beta(not_x5)
+1 beta(not_x6)
+1 beta(not_x1_and_not_x3)
+1 beta(not_x1_and_not_x4)
+1 beta(not_x1_and_not_x5)
+1 beta(not_x1_and_not_x6)
+1 beta(not_x2_and_not_x3)
+1 beta(not_x2_and_not_x4)
+1 beta(not_x2_and_not_x5)
+1 beta(not_x2_and_not_x6)
+1 beta(not_x3_and_not_x5)
+1 beta(not_x3_and_not_x6)
+1 beta(not_x4_and_not_x5)
+1 beta(not_x4_and_not_x6)
+1 beta0
>= -1.934

c_l_underfit(5)_:
+1 e(5)
+1 beta(x1)
+1 beta(not_x2)
+1 beta(not_x3)
+1 beta(not_x4)
+1 beta(x5)
+1 beta(x6)
+1 beta(x1_and_not_x2)
+1 beta(x1_and_not_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_x6)
+1 beta(not_x2_and_not_x3)
+1 beta(not_x2_and_not_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_x6)
+1 beta(not_x3_and_x5)
+1 beta(not_x3_and_x6)
+1 beta(not_x4_and_x5)
+1 beta(not_x4_and_x6)
+1 beta0
>= 1.267

c_l_underfit(6)_:
+1 e(6)
+1 beta(x1)
+1 beta(x2)
+1 beta(not_x3)
+1 beta(not_x4)
+1 beta(x5)
+1 beta(not_x6)
+1 beta(x1_and_not_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_not_x6)
+1 beta(x2_and_not_x3)
+1 beta(x2_and_not_x4)
+1 beta(x2_and_x5)
+1 beta(x2_and_not_x6)
+1 beta(not_x3_and_x5)
+1 beta(not_x3_and_not_x6)
+1 beta(not_x4_and_x5)
+1 beta(not_x4_and_not_x6)
+1 beta(x5_and_not_x6)
+1 beta0
>= 0.468

c_l_underfit(7)_:
+1 e(7)
+1 beta(x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(x4)
+1 beta(x5)
+1 beta(x6)
+1 beta(x1_and_not_x2)
+1 beta(x1_and_x3)
+1 beta(x1_and_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_x6)
+1 beta(x3_and_x5)
+1 beta(x3_and_x6)
+1 beta(x4_and_x5)
+1 beta(x4_and_x6)
+1 beta0
>= 0.193

c_l_underfit(8)_:
+1 e(8)
+1 beta(not_x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(not_x4)
+1 beta(x5)
+1 beta(not_x6)
+1 beta(not_x1_and_x3)
+1 beta(not_x1_and_not_x4)
+1 beta(not_x1_and_x5)
+1 beta(not_x1_and_not_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_not_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_not_x6)
+1 beta(x3_and_not_x4)
+1 beta(x3_and_x5)
+1 beta(x3_and_not_x6)
+1 beta(not_x4_and_x5)
+1 beta(not_x4_and_not_x6)
+1 beta(x5_and_not_x6)
+1 beta0
>= -0.152

c_l_underfit(9)_:
+1 e(9)
+1 beta(x1)
+1 beta(x2)
+1 beta(x3)
+1 beta(not_x4)
+1 beta(x5)
+1 beta(x6)
+1 beta(x1_and_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_x6)
+1 beta(x2_and_x3)
+1 beta(x2_and_not_x4)
+1 beta(x2_and_x5)
+1 beta(x2_and_x6)
+1 beta(x3_and_not_x4)
+1 beta(x3_and_x5)
+1 beta(x3_and_x6)
+1 beta(not_x4_and_x5)
+1 beta(not_x4_and_x6)
+1 beta0
>= 1.14

c_l_underfit(10)_:
+1 e(10)
+1 beta(x1)
+1 beta(not_x2)
+1 beta(not_x3)
+1 beta(not_x4)
+1 beta(not_x5)
+1 beta(not_x6)
+1 beta(x1_and_not_x2)
+1 beta(x1_and_not_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_not_x5)
+1 beta(x1_and_not_x6)
+1 beta(not_x2_and_not_x3)
+1 beta(not_x2_and_not_x4)
+1 beta(not_x2_and_not_x5)
+1 beta(not_x2_and_not_x6)
+1 beta(not_x3_and_not_x5)
+1 beta(not_x3_and_not_x6)
+1 beta(not_x4_and_not_x5)
+1 beta(not_x4_and_not_x6)
+1 beta0
>= -1.799

c_l_underfit(11)_:
+1 e(11)
+1 beta(x1)
+1 beta(not_x2)
+1 beta(not_x3)
+1 beta(not_x4)
+1 beta(not_x5)
+1 beta(not_x6)
+1 beta(x1_and_not_x2)
+1 beta(x1_and_not_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_not_x5)
+1 beta(x1_and_not_x6)
+1 beta(not_x2_and_not_x3)
+1 beta(not_x2_and_not_x4)
+1 beta(not_x2_and_not_x5)
+1 beta(not_x2_and_not_x6)
+1 beta(not_x3_and_not_x5)
+1 beta(not_x3_and_not_x6)
+1 beta(not_x4_and_not_x5)
+1 beta(not_x4_and_not_x6)
+1 beta0
>= 0.567

c_l_underfit(12)_:
+1 e(12)
+1 beta(x1)
+1 beta(x2)
+1 beta(x3)
+1 beta(not_x4)
+1 beta(not_x5)
+1 beta(not_x6)
+1 beta(x1_and_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_not_x5)
+1 beta(x1_and_not_x6)
+1 beta(x2_and_x3)
+1 beta(x2_and_not_x4)
+1 beta(x2_and_not_x5)
+1 beta(x2_and_not_x6)
+1 beta(x3_and_not_x4)
+1 beta(x3_and_not_x5)
+1 beta(x3_and_not_x6)
+1 beta(not_x4_and_not_x5)
+1 beta(not_x4_and_not_x6)
+1 beta0
>= -0.235

c_l_underfit(13)_:
+1 e(13)
+1 beta(x1)
+1 beta(x2)
+1 beta(x3)
+1 beta(not_x4)
+1 beta(x5)
+1 beta(not_x6)
+1 beta(x1_and_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_not_x6)
+1 beta(x2_and_x3)
+1 beta(x2_and_not_x4)
+1 beta(x2_and_x5)
+1 beta(x2_and_not_x6)
+1 beta(x3_and_not_x4)
+1 beta(x3_and_x5)
+1 beta(x3_and_not_x6)
+1 beta(not_x4_and_x5)
+1 beta(not_x4_and_not_x6)
+1 beta(x5_and_not_x6)
+1 beta0
>= 0.755

c_l_underfit(14)_:
+1 e(14)
+1 beta(x1)
+1 beta(x2)
+1 beta(not_x3)
+1 beta(not_x4)
+1 beta(x5)
+1 beta(x6)
+1 beta(x1_and_not_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_x6)
+1 beta(x2_and_not_x3)
+1 beta(x2_and_not_x4)
+1 beta(x2_and_x5)
+1 beta(x2_and_x6)
+1 beta(not_x3_and_x5)
+1 beta(not_x3_and_x6)
+1 beta(not_x4_and_x5)
+1 beta(not_x4_and_x6)
+1 beta0
>= 0.154

c_l_underfit(15)_:
+1 e(15)
+1 beta(x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(x4)
+1 beta(x5)
+1 beta(not_x6)
+1 beta(x1_and_not_x2)
+1 beta(x1_and_x3)
+1 beta(x1_and_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_not_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_not_x6)
+1 beta(x3_and_x5)
+1 beta(x3_and_not_x6)
+1 beta(x4_and_x5)
+1 beta(x4_and_not_x6)
+1 beta(x5_and_not_x6)
+1 beta0
>= -0.986

c_l_underfit(16)_:
+1 e(16)
+1 beta(x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(x4)
+1 beta(x5)
+1 beta(not_x6)
+1 beta(x1_and_not_x2)
+1 beta(x1_and_x3)
+1 beta(x1_and_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_not_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_not_x6)
+1 beta(x3_and_x5)
+1 beta(x3_and_not_x6)
+1 beta(x4_and_x5)
+1 beta(x4_and_not_x6)
+1 beta(x5_and_not_x6)
+1 beta0
>= -1.459

c_l_underfit(17)_:
+1 e(17)
+1 beta(x1)
+1 beta(x2)
+1 beta(x3)
+1 beta(not_x4)
+1 beta(x5)
+1 beta(not_x6)
+1 beta(x1_and_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_not_x6)
+1 beta(x2_and_x3)
+1 beta(x2_and_not_x4)
+1 beta(x2_and_x5)
+1 beta(x2_and_not_x6)
+1 beta(x3_and_not_x4)
+1 beta(x3_and_x5)
+1 beta(x3_and_not_x6)
+1 beta(not_x4_and_x5)
+1 beta(not_x4_and_not_x6)
+1 beta(x5_and_not_x6)
+1 beta0
>= 1.427

c_l_underfit(18)_:
+1 e(18)
+1 beta(x1)
+1 beta(x2)
+1 beta(not_x3)
+1 beta(not_x4)
+1 beta(not_x5)
+1 beta(not_x6)
+1 beta(x1_and_not_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_not_x5)
+1 beta(x1_and_not_x6)
+1 beta(x2_and_not_x3)
+1 beta(x2_and_not_x4)
+1 beta(x2_and_not_x5)
+1 beta(x2_and_not_x6)
+1 beta(not_x3_and_not_x5)
+1 beta(not_x3_and_not_x6)
+1 beta(not_x4_and_not_x5)
+1 beta(not_x4_and_not_x6)
+1 beta0
>= 1.421

c_l_underfit(19)_:
+1 e(19)
+1 beta(x1)
+1 beta(not_x2)
+1 beta(not_x3)
+1 beta(not_x4)
+1 beta(not_x5)
+1 beta(not_x6)
+1 beta(x1_and_not_x2)
+1 beta(x1_and_not_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_not_x5)
+1 beta(x1_and_not_x6)
+1 beta(not_x2_and_not_x3)
+1 beta(not_x2_and_not_x4)
+1 beta(not_x2_and_not_x5)
+1 beta(not_x2_and_not_x6)
+1 beta(not_x3_and_not_x5)
+1 beta(not_x3_and_not_x6)
+1 beta(not_x4_and_not_x5)
+1 beta(not_x4_and_not_x6)
+1 beta0
>= -0.207

c_l_underfit(20)_:
+1 e(20)
+1 beta(x1)
+1 beta(x2)
+1 beta(not_x3)
+1 beta(not_x4)
+1 beta(x5)
+1 beta(not_x6)
+1 beta(x1_and_not_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_not_x6)
+1 beta(x2_and_not_x3)
+1 beta(x2_and_not_x4)
+1 beta(x2_and_x5)
+1 beta(x2_and_not_x6)
+1 beta(not_x3_and_x5)
+1 beta(not_x3_and_not_x6)
+1 beta(not_x4_and_x5)
+1 beta(not_x4_and_not_x6)
+1 beta(x5_and_not_x6)
+1 beta0
>= 0.573

c_l_underfit(21)_:
+1 e(21)
+1 beta(not_x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(x4)
+1 beta(x5)
+1 beta(x6)
+1 beta(not_x1_and_x3)
+1 beta(not_x1_and_x4)
+1 beta(not_x1_and_x5)
+1 beta(not_x1_and_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_x6)
+1 beta(x3_and_x5)
+1 beta(x3_and_x6)
+1 beta(x4_and_x5)
+1 beta(x4_and_x6)
+1 beta0
>= 0.6

c_l_underfit(22)_:
+1 e(22)
+1 beta(not_x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(x4)
+1 beta(x5)
+1 beta(not_x6)
+1 beta(not_x1_and_x3)
+1 beta(not_x1_and_x4)
+1 beta(not_x1_and_x5)
+1 beta(not_x1_and_not_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_not_x6)
+1 beta(x3_and_x5)
+1 beta(x3_and_not_x6)
+1 beta(x4_and_x5)
+1 beta(x4_and_not_x6)
+1 beta(x5_and_not_x6)
+1 beta0
>= -1.336

c_l_underfit(23)_:
+1 e(23)
+1 beta(not_x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(not_x4)
+1 beta(not_x5)
+1 beta(not_x6)
+1 beta(not_x1_and_x3)
+1 beta(not_x1_and_not_x4)
+1 beta(not_x1_and_not_x5)
+1 beta(not_x1_and_not_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_not_x4)
+1 beta(not_x2_and_not_x5)
+1 beta(not_x2_and_not_x6)
+1 beta(x3_and_not_x4)
+1 beta(x3_and_not_x5)
+1 beta(x3_and_not_x6)
+1 beta(not_x4_and_not_x5)
+1 beta(not_x4_and_not_x6)
+1 beta0
>= -0.436

c_l_underfit(24)_:
+1 e(24)
+1 beta(not_x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(not_x4)
+1 beta(x5)
+1 beta(not_x6)
+1 beta(not_x1_and_x3)
+1 beta(not_x1_and_not_x4)
+1 beta(not_x1_and_x5)
+1 beta(not_x1_and_not_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_not_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_not_x6)
+1 beta(x3_and_not_x4)
+1 beta(x3_and_x5)
+1 beta(x3_and_not_x6)
+1 beta(not_x4_and_x5)
+1 beta(not_x4_and_not_x6)
+1 beta(x5_and_not_x6)
+1 beta0
>= -2.976

c_l_underfit(25)_:
+1 e(25)
+1 beta(not_x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(x4)
+1 beta(x5)
+1 beta(x6)
+1 beta(not_x1_and_x3)
+1 beta(not_x1_and_x4)
+1 beta(not_x1_and_x5)
+1 beta(not_x1_and_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_x6)
+1 beta(x3_and_x5)
+1 beta(x3_and_x6)
+1 beta(x4_and_x5)
+1 beta(x4_and_x6)
+1 beta0
>= 0.305

c_l_underfit(26)_:
+1 e(26)
+1 beta(not_x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(x4)
+1 beta(x5)
+1 beta(x6)
+1 beta(not_x1_and_x3)
+1 beta(not_x1_and_x4)
+1 beta(not_x1_and_x5)
+1 beta(not_x1_and_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_x6)
+1 beta(x3_and_x5)
+1 beta(x3_and_x6)
+1 beta(x4_and_x5)
+1 beta(x4_and_x6)
+1 beta0
>= 1.172

c_l_underfit(27)_:
+1 e(27)
+1 beta(x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(not_x4)
+1 beta(x5)
+1 beta(x6)
+1 beta(x1_and_not_x2)
+1 beta(x1_and_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_not_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_x6)
+1 beta(x3_and_not_x4)
+1 beta(x3_and_x5)
+1 beta(x3_and_x6)
+1 beta(not_x4_and_x5)
+1 beta(not_x4_and_x6)
+1 beta0
>= 1.212

c_l_underfit(28)_:
+1 e(28)
+1 beta(not_x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(x4)
+1 beta(not_x5)
+1 beta(not_x6)
+1 beta(not_x1_and_x3)
+1 beta(not_x1_and_x4)
+1 beta(not_x1_and_not_x5)
+1 beta(not_x1_and_not_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_x4)
+1 beta(not_x2_and_not_x5)
+1 beta(not_x2_and_not_x6)
+1 beta(x3_and_not_x5)
+1 beta(x3_and_not_x6)
+1 beta(x4_and_not_x5)
+1 beta(x4_and_not_x6)
+1 beta0
>= -1.528

c_l_underfit(29)_:
+1 e(29)
+1 beta(x1)
+1 beta(not_x2)
+1 beta(x3)
+1 beta(not_x4)
+1 beta(x5)
+1 beta(x6)
+1 beta(x1_and_not_x2)
+1 beta(x1_and_x3)
+1 beta(x1_and_not_x4)
+1 beta(x1_and_x5)
+1 beta(x1_and_x6)
+1 beta(not_x2_and_x3)
+1 beta(not_x2_and_not_x4)
+1 beta(not_x2_and_x5)
+1 beta(not_x2_and_x6)
+1 beta(x3_and_not_x4)
+1 beta(x3_and_x5)
+1 beta(x3_and_x6)
+1 beta(not_x4_and_x5)
+1 beta(not_x4_and_x6)
+1 beta0
>= 0.725

c_l_overfit(0)_:
+1 e(0)
-1 beta(x1)
-1 beta(x2)
-1 beta(x3)
-1 beta(x4)
-1 beta(not_x5)
-1 beta(not_x6)
-1 beta(x1_and_x3)
-1 beta(x1_and_x4)
-1 beta(x1_and_not_x5)
-1 beta(x1_and_not_x6)
-1 beta(x2_and_x3)
-1 beta(x2_and_x4)
-1 beta(x2_and_not_x5)
-1 beta(x2_and_not_x6)
-1 beta(x3_and_not_x5)
-1 beta(x3_and_not_x6)
-1 beta(x4_and_not_x5)
-1 beta(x4_and_not_x6)
-1 beta0
>= -1.687

c_l_overfit(1)_:
+1 e(1)
-1 beta(x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(x4)
-1 beta(x5)
-1 beta(not_x6)
-1 beta(x1_and_not_x2)
-1 beta(x1_and_x3)
-1 beta(x1_and_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_not_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_not_x6)
-1 beta(x3_and_x5)
-1 beta(x3_and_not_x6)
-1 beta(x4_and_x5)
-1 beta(x4_and_not_x6)
-1 beta(x5_and_not_x6)
-1 beta0
>= 1.14

c_l_overfit(2)_:
+1 e(2)
-1 beta(not_x1)
-1 beta(not_x2)
-1 beta(not_x3)
-1 beta(not_x4)
-1 beta(x5)
-1 beta(x6)
-1 beta(not_x1_and_not_x3)
-1 beta(not_x1_and_not_x4)
-1 beta(not_x1_and_x5)
-1 beta(not_x1_and_x6)
-1 beta(not_x2_and_not_x3)
-1 beta(not_x2_and_not_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_x6)
-1 beta(not_x3_and_x5)
-1 beta(not_x3_and_x6)
-1 beta(not_x4_and_x5)
-1 beta(not_x4_and_x6)
-1 beta0
>= 0.121

c_l_overfit(3)_:
+1 e(3)
-1 beta(x1)
-1 beta(x2)
-1 beta(x3)
-1 beta(not_x4)
-1 beta(not_x5)
-1 beta(not_x6)
-1 beta(x1_and_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_not_x5)
-1 beta(x1_and_not_x6)
-1 beta(x2_and_x3)
-1 beta(x2_and_not_x4)
-1 beta(x2_and_not_x5)
-1 beta(x2_and_not_x6)
-1 beta(x3_and_not_x4)
-1 beta(x3_and_not_x5)
-1 beta(x3_and_not_x6)
-1 beta(not_x4_and_not_x5)
-1 beta(not_x4_and_not_x6)
-1 beta0
>= -0.331

c_l_overfit(4)_:
+1 e(4)
-1 beta(not_x1)
-1 beta(not_x2)
-1 beta(not_x3)
-1 beta(not_x4)
-1 beta(not_x5)
-1 beta(not_x6)
-1 beta(not_x1_and_not_x3)
-1 beta(not_x1_and_not_x4)
-1 beta(not_x1_and_not_x5)
-1 beta(not_x1_and_not_x6)
-1 beta(not_x2_and_not_x3)
-1 beta(not_x2_and_not_x4)
-1 beta(not_x2_and_not_x5)
-1 beta(not_x2_and_not_x6)
-1 beta(not_x3_and_not_x5)
-1 beta(not_x3_and_not_x6)
-1 beta(not_x4_and_not_x5)
-1 beta(not_x4_and_not_x6)
-1 beta0
>= 1.934

c_l_overfit(5)_:
+1 e(5)
-1 beta(x1)
-1 beta(not_x2)
-1 beta(not_x3)
-1 beta(not_x4)
-1 beta(x5)
-1 beta(x6)
-1 beta(x1_and_not_x2)
-1 beta(x1_and_not_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_x6)
-1 beta(not_x2_and_not_x3)
-1 beta(not_x2_and_not_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_x6)
-1 beta(not_x3_and_x5)
-1 beta(not_x3_and_x6)
-1 beta(not_x4_and_x5)
-1 beta(not_x4_and_x6)
-1 beta0
>= -1.267

c_l_overfit(6)_:
+1 e(6)
-1 beta(x1)
-1 beta(x2)
-1 beta(not_x3)
-1 beta(not_x4)
-1 beta(x5)
-1 beta(not_x6)
-1 beta(x1_and_not_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_not_x6)
-1 beta(x2_and_not_x3)
-1 beta(x2_and_not_x4)
-1 beta(x2_and_x5)
-1 beta(x2_and_not_x6)
-1 beta(not_x3_and_x5)
-1 beta(not_x3_and_not_x6)
-1 beta(not_x4_and_x5)
-1 beta(not_x4_and_not_x6)
-1 beta(x5_and_not_x6)
-1 beta0
>= -0.468

c_l_overfit(7)_:
+1 e(7)
-1 beta(x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(x4)
-1 beta(x5)
-1 beta(x6)
-1 beta(x1_and_not_x2)
-1 beta(x1_and_x3)
-1 beta(x1_and_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_x6)
-1 beta(x3_and_x5)
-1 beta(x3_and_x6)
-1 beta(x4_and_x5)
-1 beta(x4_and_x6)
-1 beta0
>= -0.193

c_l_overfit(8)_:
+1 e(8)
-1 beta(not_x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(not_x4)
-1 beta(x5)
-1 beta(not_x6)
-1 beta(not_x1_and_x3)
-1 beta(not_x1_and_not_x4)
-1 beta(not_x1_and_x5)
-1 beta(not_x1_and_not_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_not_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_not_x6)
-1 beta(x3_and_not_x4)
-1 beta(x3_and_x5)
-1 beta(x3_and_not_x6)
-1 beta(not_x4_and_x5)
-1 beta(not_x4_and_not_x6)
-1 beta(x5_and_not_x6)
-1 beta0
>= 0.152

c_l_overfit(9)_:
+1 e(9)
-1 beta(x1)
-1 beta(x2)
-1 beta(x3)
-1 beta(not_x4)
-1 beta(x5)
-1 beta(x6)
-1 beta(x1_and_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_x6)
-1 beta(x2_and_x3)
-1 beta(x2_and_not_x4)
-1 beta(x2_and_x5)
-1 beta(x2_and_x6)
-1 beta(x3_and_not_x4)
-1 beta(x3_and_x5)
-1 beta(x3_and_x6)
-1 beta(not_x4_and_x5)
-1 beta(not_x4_and_x6)
-1 beta0
>= -1.14

c_l_overfit(10)_:
+1 e(10)
-1 beta(x1)
-1 beta(not_x2)
-1 beta(not_x3)
-1 beta(not_x4)
-1 beta(not_x5)
-1 beta(not_x6)
-1 beta(x1_and_not_x2)
-1 beta(x1_and_not_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_not_x5)
-1 beta(x1_and_not_x6)
-1 beta(not_x2_and_not_x3)
-1 beta(not_x2_and_not_x4)
-1 beta(not_x2_and_not_x5)
-1 beta(not_x2_and_not_x6)
-1 beta(not_x3_and_not_x5)
-1 beta(not_x3_and_not_x6)
-1 beta(not_x4_and_not_x5)
-1 beta(not_x4_and_not_x6)
-1 beta0
>= 1.799

c_l_overfit(11)_:
+1 e(11)
-1 beta(x1)
-1 beta(not_x2)
-1 beta(not_x3)
-1 beta(not_x4)
-1 beta(not_x5)
-1 beta(not_x6)
-1 beta(x1_and_not_x2)
-1 beta(x1_and_not_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_not_x5)
-1 beta(x1_and_not_x6)
-1 beta(not_x2_and_not_x3)
-1 beta(not_x2_and_not_x4)
-1 beta(not_x2_and_not_x5)
-1 beta(not_x2_and_not_x6)
-1 beta(not_x3_and_not_x5)
-1 beta(not_x3_and_not_x6)
-1 beta(not_x4_and_not_x5)
-1 beta(not_x4_and_not_x6)
-1 beta0
>= -0.567

c_l_overfit(12)_:
+1 e(12)
-1 beta(x1)
-1 beta(x2)
-1 beta(x3)
-1 beta(not_x4)
-1 beta(not_x5)
-1 beta(not_x6)
-1 beta(x1_and_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_not_x5)
-1 beta(x1_and_not_x6)
-1 beta(x2_and_x3)
-1 beta(x2_and_not_x4)
-1 beta(x2_and_not_x5)
-1 beta(x2_and_not_x6)
-1 beta(x3_and_not_x4)
-1 beta(x3_and_not_x5)
-1 beta(x3_and_not_x6)
-1 beta(not_x4_and_not_x5)
-1 beta(not_x4_and_not_x6)
-1 beta0
>= 0.235

c_l_overfit(13)_:
+1 e(13)
-1 beta(x1)
-1 beta(x2)
-1 beta(x3)
-1 beta(not_x4)
-1 beta(x5)
-1 beta(not_x6)
-1 beta(x1_and_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_not_x6)
-1 beta(x2_and_x3)
-1 beta(x2_and_not_x4)
-1 beta(x2_and_x5)
-1 beta(x2_and_not_x6)
-1 beta(x3_and_not_x4)
-1 beta(x3_and_x5)
-1 beta(x3_and_not_x6)
-1 beta(not_x4_and_x5)
-1 beta(not_x4_and_not_x6)
-1 beta(x5_and_not_x6)
-1 beta0
>= -0.755

c_l_overfit(14)_:
+1 e(14)
-1 beta(x1)
-1 beta(x2)
-1 beta(not_x3)
-1 beta(not_x4)
-1 beta(x5)
-1 beta(x6)
-1 beta(x1_and_not_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_x6)
-1 beta(x2_and_not_x3)
-1 beta(x2_and_not_x4)
-1 beta(x2_and_x5)
-1 beta(x2_and_x6)
-1 beta(not_x3_and_x5)
-1 beta(not_x3_and_x6)
-1 beta(not_x4_and_x5)
-1 beta(not_x4_and_x6)
-1 beta0
>= -0.154

c_l_overfit(15)_:
+1 e(15)
-1 beta(x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(x4)
-1 beta(x5)
-1 beta(not_x6)
-1 beta(x1_and_not_x2)
-1 beta(x1_and_x3)
-1 beta(x1_and_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_not_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_not_x6)
-1 beta(x3_and_x5)
-1 beta(x3_and_not_x6)
-1 beta(x4_and_x5)
-1 beta(x4_and_not_x6)
-1 beta(x5_and_not_x6)
-1 beta0
>= 0.986

c_l_overfit(16)_:
+1 e(16)
-1 beta(x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(x4)
-1 beta(x5)
-1 beta(not_x6)
-1 beta(x1_and_not_x2)
-1 beta(x1_and_x3)
-1 beta(x1_and_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_not_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_not_x6)
-1 beta(x3_and_x5)
-1 beta(x3_and_not_x6)
-1 beta(x4_and_x5)
-1 beta(x4_and_not_x6)
-1 beta(x5_and_not_x6)
-1 beta0
>= 1.459

c_l_overfit(17)_:
+1 e(17)
-1 beta(x1)
-1 beta(x2)
-1 beta(x3)
-1 beta(not_x4)
-1 beta(x5)
-1 beta(not_x6)
-1 beta(x1_and_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_not_x6)
-1 beta(x2_and_x3)
-1 beta(x2_and_not_x4)
-1 beta(x2_and_x5)
-1 beta(x2_and_not_x6)
-1 beta(x3_and_not_x4)
-1 beta(x3_and_x5)
-1 beta(x3_and_not_x6)
-1 beta(not_x4_and_x5)
-1 beta(not_x4_and_not_x6)
-1 beta(x5_and_not_x6)
-1 beta0
>= -1.427

c_l_overfit(18)_:
+1 e(18)
-1 beta(x1)
-1 beta(x2)
-1 beta(not_x3)
-1 beta(not_x4)
-1 beta(not_x5)
-1 beta(not_x6)
-1 beta(x1_and_not_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_not_x5)
-1 beta(x1_and_not_x6)
-1 beta(x2_and_not_x3)
-1 beta(x2_and_not_x4)
-1 beta(x2_and_not_x5)
-1 beta(x2_and_not_x6)
-1 beta(not_x3_and_not_x5)
-1 beta(not_x3_and_not_x6)
-1 beta(not_x4_and_not_x5)
-1 beta(not_x4_and_not_x6)
-1 beta0
>= -1.421

c_l_overfit(19)_:
+1 e(19)
-1 beta(x1)
-1 beta(not_x2)
-1 beta(not_x3)
-1 beta(not_x4)
-1 beta(not_x5)
-1 beta(not_x6)
-1 beta(x1_and_not_x2)
-1 beta(x1_and_not_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_not_x5)
-1 beta(x1_and_not_x6)
-1 beta(not_x2_and_not_x3)
-1 beta(not_x2_and_not_x4)
-1 beta(not_x2_and_not_x5)
-1 beta(not_x2_and_not_x6)
-1 beta(not_x3_and_not_x5)
-1 beta(not_x3_and_not_x6)
-1 beta(not_x4_and_not_x5)
-1 beta(not_x4_and_not_x6)
-1 beta0
>= 0.207

c_l_overfit(20)_:
+1 e(20)
-1 beta(x1)
-1 beta(x2)
-1 beta(not_x3)
-1 beta(not_x4)
-1 beta(x5)
-1 beta(not_x6)
-1 beta(x1_and_not_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_not_x6)
-1 beta(x2_and_not_x3)
-1 beta(x2_and_not_x4)
-1 beta(x2_and_x5)
-1 beta(x2_and_not_x6)
-1 beta(not_x3_and_x5)
-1 beta(not_x3_and_not_x6)
-1 beta(not_x4_and_x5)
-1 beta(not_x4_and_not_x6)
-1 beta(x5_and_not_x6)
-1 beta0
>= -0.573

c_l_overfit(21)_:
+1 e(21)
-1 beta(not_x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(x4)
-1 beta(x5)
-1 beta(x6)
-1 beta(not_x1_and_x3)
-1 beta(not_x1_and_x4)
-1 beta(not_x1_and_x5)
-1 beta(not_x1_and_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_x6)
-1 beta(x3_and_x5)
-1 beta(x3_and_x6)
-1 beta(x4_and_x5)
-1 beta(x4_and_x6)
-1 beta0
>= -0.6

c_l_overfit(22)_:
+1 e(22)
-1 beta(not_x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(x4)
-1 beta(x5)
-1 beta(not_x6)
-1 beta(not_x1_and_x3)
-1 beta(not_x1_and_x4)
-1 beta(not_x1_and_x5)
-1 beta(not_x1_and_not_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_not_x6)
-1 beta(x3_and_x5)
-1 beta(x3_and_not_x6)
-1 beta(x4_and_x5)
-1 beta(x4_and_not_x6)
-1 beta(x5_and_not_x6)
-1 beta0
>= 1.336

c_l_overfit(23)_:
+1 e(23)
-1 beta(not_x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(not_x4)
-1 beta(not_x5)
-1 beta(not_x6)
-1 beta(not_x1_and_x3)
-1 beta(not_x1_and_not_x4)
-1 beta(not_x1_and_not_x5)
-1 beta(not_x1_and_not_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_not_x4)
-1 beta(not_x2_and_not_x5)
-1 beta(not_x2_and_not_x6)
-1 beta(x3_and_not_x4)
-1 beta(x3_and_not_x5)
-1 beta(x3_and_not_x6)
-1 beta(not_x4_and_not_x5)
-1 beta(not_x4_and_not_x6)
-1 beta0
>= 0.436

c_l_overfit(24)_:
+1 e(24)
-1 beta(not_x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(not_x4)
-1 beta(x5)
-1 beta(not_x6)
-1 beta(not_x1_and_x3)
-1 beta(not_x1_and_not_x4)
-1 beta(not_x1_and_x5)
-1 beta(not_x1_and_not_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_not_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_not_x6)
-1 beta(x3_and_not_x4)
-1 beta(x3_and_x5)
-1 beta(x3_and_not_x6)
-1 beta(not_x4_and_x5)
-1 beta(not_x4_and_not_x6)
-1 beta(x5_and_not_x6)
-1 beta0
>= 2.976

c_l_overfit(25)_:
+1 e(25)
-1 beta(not_x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(x4)
-1 beta(x5)
-1 beta(x6)
-1 beta(not_x1_and_x3)
-1 beta(not_x1_and_x4)
-1 beta(not_x1_and_x5)
-1 beta(not_x1_and_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_x6)
-1 beta(x3_and_x5)
-1 beta(x3_and_x6)
-1 beta(x4_and_x5)
-1 beta(x4_and_x6)
-1 beta0
>= -0.305

c_l_overfit(26)_:
+1 e(26)
-1 beta(not_x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(x4)
-1 beta(x5)
-1 beta(x6)
-1 beta(not_x1_and_x3)
-1 beta(not_x1_and_x4)
-1 beta(not_x1_and_x5)
-1 beta(not_x1_and_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_x6)
-1 beta(x3_and_x5)
-1 beta(x3_and_x6)
-1 beta(x4_and_x5)
-1 beta(x4_and_x6)
-1 beta0
>= -1.172

c_l_overfit(27)_:
+1 e(27)
-1 beta(x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(not_x4)
-1 beta(x5)
-1 beta(x6)
-1 beta(x1_and_not_x2)
-1 beta(x1_and_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_not_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_x6)
-1 beta(x3_and_not_x4)
-1 beta(x3_and_x5)
-1 beta(x3_and_x6)
-1 beta(not_x4_and_x5)
-1 beta(not_x4_and_x6)
-1 beta0
>= -1.212

c_l_overfit(28)_:
+1 e(28)
-1 beta(not_x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(x4)
-1 beta(not_x5)
-1 beta(not_x6)
-1 beta(not_x1_and_x3)
-1 beta(not_x1_and_x4)
-1 beta(not_x1_and_not_x5)
-1 beta(not_x1_and_not_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_x4)
-1 beta(not_x2_and_not_x5)
-1 beta(not_x2_and_not_x6)
-1 beta(x3_and_not_x5)
-1 beta(x3_and_not_x6)
-1 beta(x4_and_not_x5)
-1 beta(x4_and_not_x6)
-1 beta0
>= 1.528

c_l_overfit(29)_:
+1 e(29)
-1 beta(x1)
-1 beta(not_x2)
-1 beta(x3)
-1 beta(not_x4)
-1 beta(x5)
-1 beta(x6)
-1 beta(x1_and_not_x2)
-1 beta(x1_and_x3)
-1 beta(x1_and_not_x4)
-1 beta(x1_and_x5)
-1 beta(x1_and_x6)
-1 beta(not_x2_and_x3)
-1 beta(not_x2_and_not_x4)
-1 beta(not_x2_and_x5)
-1 beta(not_x2_and_x6)
-1 beta(x3_and_not_x4)
-1 beta(x3_and_x5)
-1 beta(x3_and_x6)
-1 beta(not_x4_and_x5)
-1 beta(not_x4_and_x6)
-1 beta0
>= -0.725

bounds
   0 <= magnitude(x1) <= +inf
   0 <= magnitude(not_x1) <= +inf
   0 <= magnitude(x2) <= +inf
   0 <= magnitude(not_x2) <= +inf
   0 <= magnitude(x3) <= +inf
   0 <= magnitude(not_x3) <= +inf
   0 <= magnitude(x4) <= +inf
   0 <= magnitude(not_x4) <= +inf
   0 <= magnitude(x5) <= +inf
   0 <= magnitude(not_x5) <= +inf
   0 <= magnitude(x6) <= +inf
   0 <= magnitude(not_x6) <= +inf
   0 <= magnitude(x1_and_not_x2) <= +inf
   0 <= magnitude(not_x1_and_x2) <= +inf
   0 <= magnitude(x1_and_x3) <= +inf
   0 <= magnitude(x1_and_not_x3) <= +inf
   0 <= magnitude(not_x1_and_x3) <= +inf
   0 <= magnitude(not_x1_and_not_x3) <= +inf
   0 <= magnitude(x1_and_x4) <= +inf
   0 <= magnitude(x1_and_not_x4) <= +inf
   0 <= magnitude(not_x1_and_x4) <= +inf
   0 <= magnitude(not_x1_and_not_x4) <= +inf
   0 <= magnitude(x1_and_x5) <= +inf
   0 <= magnitude(x1_and_not_x5) <= +inf
   0 <= magnitude(not_x1_and_x5) <= +inf
   0 <= magnitude(not_x1_and_not_x5) <= +inf
   0 <= magnitude(x1_and_x6) <= +inf
   0 <= magnitude(x1_and_not_x6) <= +inf
   0 <= magnitude(not_x1_and_x6) <= +inf
   0 <= magnitude(not_x1_and_not_x6) <= +inf
   0 <= magnitude(x2_and_x3) <= +inf
   0 <= magnitude(x2_and_not_x3) <= +inf
   0 <= magnitude(not_x2_and_x3) <= +inf
   0 <= magnitude(not_x2_and_not_x3) <= +inf
   0 <= magnitude(x2_and_x4) <= +inf
   0 <= magnitude(x2_and_not_x4) <= +inf
   0 <= magnitude(not_x2_and_x4) <= +inf
   0 <= magnitude(not_x2_and_not_x4) <= +inf
   0 <= magnitude(x2_and_x5) <= +inf
   0 <= magnitude(x2_and_not_x5) <= +inf
   0 <= magnitude(not_x2_and_x5) <= +inf
   0 <= magnitude(not_x2_and_not_x5) <= +inf
   0 <= magnitude(x2_and_x6) <= +inf
   0 <= magnitude(x2_and_not_x6) <= +inf
   0 <= magnitude(not_x2_and_x6) <= +inf
   0 <= magnitude(not_x2_and_not_x6) <= +inf
   0 <= magnitude(x3_and_not_x4) <= +inf
   0 <= magnitude(x3_and_x5) <= +inf
   0 <= magnitude(x3_and_not_x5) <= +inf
   0 <= magnitude(not_x3_and_x5) <= +inf
   0 <= magnitude(not_x3_and_not_x5) <= +inf
   0 <= magnitude(x3_and_x6) <= +inf
   0 <= magnitude(x3_and_not_x6) <= +inf
   0 <= magnitude(not_x3_and_x6) <= +inf
   0 <= magnitude(not_x3_and_not_x6) <= +inf
   0 <= magnitude(x4_and_x5) <= +inf
   0 <= magnitude(x4_and_not_x5) <= +inf
   0 <= magnitude(not_x4_and_x5) <= +inf
   0 <= magnitude(not_x4_and_not_x5) <= +inf
   0 <= magnitude(x4_and_x6) <= +inf
   0 <= magnitude(x4_and_not_x6) <= +inf
   0 <= magnitude(not_x4_and_x6) <= +inf
   0 <= magnitude(not_x4_and_not_x6) <= +inf
   0 <= magnitude(x5_and_not_x6) <= +inf
   0 <= e(0) <= +inf
   0 <= e(1) <= +inf
   0 <= e(2) <= +inf
   0 <= e(3) <= +inf
   0 <= e(4) <= +inf
   0 <= e(5) <= +inf
   0 <= e(6) <= +inf
   0 <= e(7) <= +inf
   0 <= e(8) <= +inf
   0 <= e(9) <= +inf
   0 <= e(10) <= +inf
   0 <= e(11) <= +inf
   0 <= e(12) <= +inf
   0 <= e(13) <= +inf
   0 <= e(14) <= +inf
   0 <= e(15) <= +inf
   0 <= e(16) <= +inf
   0 <= e(17) <= +inf
   0 <= e(18) <= +inf
   0 <= e(19) <= +inf
   0 <= e(20) <= +inf
   0 <= e(21) <= +inf
   0 <= e(22) <= +inf
   0 <= e(23) <= +inf
   0 <= e(24) <= +inf
   0 <= e(25) <= +inf
   0 <= e(26) <= +inf
   0 <= e(27) <= +inf
   0 <= e(28) <= +inf
   0 <= e(29) <= +inf
   -inf <= beta(x1) <= +inf
   -inf <= beta(not_x1) <= +inf
   -inf <= beta(x2) <= +inf
   -inf <= beta(not_x2) <= +inf
   -inf <= beta(x3) <= +inf
   -inf <= beta(not_x3) <= +inf
   -inf <= beta(x4) <= +inf
   -inf <= beta(not_x4) <= +inf
   -inf <= beta(x5) <= +inf
   -inf <= beta(not_x5) <= +inf
   -inf <= beta(x6) <= +inf
   -inf <= beta(not_x6) <= +inf
   -inf <= beta(x1_and_not_x2) <= +inf
   -inf <= beta(not_x1_and_x2) <= +inf
   -inf <= beta(x1_and_x3) <= +inf
   -inf <= beta(x1_and_not_x3) <= +inf
   -inf <= beta(not_x1_and_x3) <= +inf
   -inf <= beta(not_x1_and_not_x3) <= +inf
   -inf <= beta(x1_and_x4) <= +inf
   -inf <= beta(x1_and_not_x4) <= +inf
   -inf <= beta(not_x1_and_x4) <= +inf
   -inf <= beta(not_x1_and_not_x4) <= +inf
   -inf <= beta(x1_and_x5) <= +inf
   -inf <= beta(x1_and_not_x5) <= +inf
   -inf <= beta(not_x1_and_x5) <= +inf
   -inf <= beta(not_x1_and_not_x5) <= +inf
   -inf <= beta(x1_and_x6) <= +inf
   -inf <= beta(x1_and_not_x6) <= +inf
   -inf <= beta(not_x1_and_x6) <= +inf
   -inf <= beta(not_x1_and_not_x6) <= +inf
   -inf <= beta(x2_and_x3) <= +inf
   -inf <= beta(x2_and_not_x3) <= +inf
   -inf <= beta(not_x2_and_x3) <= +inf
   -inf <= beta(not_x2_and_not_x3) <= +inf
   -inf <= beta(x2_and_x4) <= +inf
   -inf <= beta(x2_and_not_x4) <= +inf
   -inf <= beta(not_x2_and_x4) <= +inf
   -inf <= beta(not_x2_and_not_x4) <= +inf
   -inf <= beta(x2_and_x5) <= +inf
   -inf <= beta(x2_and_not_x5) <= +inf
   -inf <= beta(not_x2_and_x5) <= +inf
   -inf <= beta(not_x2_and_not_x5) <= +inf
   -inf <= beta(x2_and_x6) <= +inf
   -inf <= beta(x2_and_not_x6) <= +inf
   -inf <= beta(not_x2_and_x6) <= +inf
   -inf <= beta(not_x2_and_not_x6) <= +inf
   -inf <= beta(x3_and_not_x4) <= +inf
   -inf <= beta(x3_and_x5) <= +inf
   -inf <= beta(x3_and_not_x5) <= +inf
   -inf <= beta(not_x3_and_x5) <= +inf
   -inf <= beta(not_x3_and_not_x5) <= +inf
   -inf <= beta(x3_and_x6) <= +inf
   -inf <= beta(x3_and_not_x6) <= +inf
   -inf <= beta(not_x3_and_x6) <= +inf
   -inf <= beta(not_x3_and_not_x6) <= +inf
   -inf <= beta(x4_and_x5) <= +inf
   -inf <= beta(x4_and_not_x5) <= +inf
   -inf <= beta(not_x4_and_x5) <= +inf
   -inf <= beta(not_x4_and_not_x5) <= +inf
   -inf <= beta(x4_and_x6) <= +inf
   -inf <= beta(x4_and_not_x6) <= +inf
   -inf <= beta(not_x4_and_x6) <= +inf
   -inf <= beta(not_x4_and_not_x6) <= +inf
   -inf <= beta(x5_and_not_x6) <= +inf
   -inf <= beta0 <= +inf
end
