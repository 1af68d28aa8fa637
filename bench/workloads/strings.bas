10 REM Strings: building, slicing, comparing and sorting
20 DIM w$(40,12)
30 FOR i=1 TO 40: LET a$=""
40 FOR j=1 TO 12: LET a$=a$+CHR$ (97+INT (RND*26)): NEXT j
50 LET w$(i)=a$(7 TO )+a$( TO 6): NEXT i
60 FOR i=2 TO 40: LET k$=w$(i): LET j=i
70 IF j>1 THEN IF w$(j-1)>k$ THEN LET w$(j)=w$(j-1): LET j=j-1: GO TO 70
80 LET w$(j)=k$: NEXT i
90 LET t$="": FOR i=1 TO 40: LET t$=t$+w$(i, TO 8)+STR$ i+" ": NEXT i
100 PRINT AT 0,0;t$;VAL (STR$ LEN t$+"*2"): GO TO 30
