\ File written by HiGHS .lp file handler
max
 obj: +3 cut +5 k -6 open -1 stock +9 batch +9 crew  +11
st
 wood: +1 cut +2 k +1 batch +1 crew <= +19.5
 swinglo: -1 k +1 stock >= -4
 swingup: -1 k +1 stock <= +2
 few: +1 batch +1 crew <= +2.8999999999999999
 shut: +1 k -9 open <= +1
bounds
 cut <= 7.5
 open <= 1
 stock free
 3 <= batch <= 8
 2 <= crew <= 6
 idle <= 1
bin
 open
 idle
gen
 k
 crew
semi
 batch
 crew
end
