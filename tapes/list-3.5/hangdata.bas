# A reconstruction, from a description of the original and from the way that HANGMAN reads its words.
#program "HANGDATA"
#autostart 10
  10 REM HANGDATA: a reconstruction. The original is lost.
  20 BORDER 4: PAPER 4: INK 0: CLS
  30 PRINT INVERSE 1;"   HANGDATA: MAKE A WORD LIST   "
  40 PRINT "        (a reconstruction)"
  50 PRINT '"Type a name for your category,"'"such as animals, and press"'"ENTER."
  60 INPUT "Category: "; LINE c$
  70 IF c$="" THEN BEEP 1/10,-12: PRINT AT 8,0;"The list needs a name.": GO TO 60
  80 CLS : PRINT INVERSE 1;" Category: ";c$;TAB 31;" "
  85 IF LEN c$>10 THEN LET c$=c$( TO 10): PRINT '"A name on tape holds only ten"'"letters, so this list will be"'"saved as """;c$;"""."
  90 PRINT '"Type each word and press ENTER."'"Use letters only, up to 30."'"Press ENTER alone to finish."''
 100 REM a$ gathers the n rows; m is the longest word
 110 LET a$="": LET n=0: LET m=2
 120 INPUT "Word ";(n+1);": "; LINE t$
 130 IF t$="" AND n>0 THEN GO TO 300
 140 GO SUB 200
 145 POKE 23692,255
 150 IF l=0 THEN BEEP 1/10,-12: PRINT "Type a word, in letters only.": GO TO 120
 155 IF l>30 THEN BEEP 1/10,-12: PRINT "That has more than 30 letters.": GO TO 120
 160 LET a$=a$+CHR$ l+t$: LET n=n+1
 170 IF l>m THEN LET m=l
 180 PRINT n;TAB 4;t$
 190 GO TO 120
 200 REM Turn t$ to capitals, less spaces. l is its length, or 0 if it is not a word.
 210 LET u$="": LET l=0
 220 FOR j=1 TO LEN t$
 230 LET k$=t$(j): IF k$>="a" AND k$<="z" THEN LET k$=CHR$ (CODE k$-32)
 240 IF k$<>" " AND (k$<"A" OR k$>"Z") THEN RETURN
 250 IF k$<>" " THEN LET u$=u$+k$
 260 NEXT j
 270 LET t$=u$: LET l=LEN t$: RETURN
 300 REM Row 1 is the count. Each other row is a length, then a word.
 310 DIM w$(n+1,m+1): LET w$(1)=STR$ n
 320 FOR j=2 TO n+1
 330 LET l=CODE a$: LET w$(j)=a$( TO l+1): LET a$=a$(l+2 TO )
 340 NEXT j
 350 PRINT '"Press any key to save the list."'"Then load HANGMAN to play it."
 360 SAVE c$ DATA w$()
