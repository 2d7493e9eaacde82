\ File written by HiGHS .lp file handler
min
 obj: -3 c0 +1 c1 + [ +2 c0 * c0 -2 c0 * c1 +4 c1 * c1  ]/2  -2
st
 r0: +1 c0 +1 c1 >= +1
 r2lo: >= -1
 r2up: <= +1
bounds
 -5 <= c0
 -5 <= c1
end
