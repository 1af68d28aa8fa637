# Hangman by the rules of UMBC's CMSC201, project 4 (spring 1997), with its extra credit.
# This file is the game. All that it knows of drawing.bas is GO SUB 5000 and GO SUB 5500.
#program "CMSC201"
#autostart 10

  10 REM Hangman, by the rules of UMBC CMSC201
  20 REM w$ the word, s$ what is shown of it, l$ the letters guessed, g$ the guess
  30 LET seeded=0: LET parts=8

 100 REM -- One game --
 110 BORDER 1: PAPER 1: INK 7: CLS
 120 GO SUB 5000
 130 PRINT AT 1,1; PAPER 8; BRIGHT 1;"Welcome to Hangman"
 140 GO SUB 1000
 150 LET s$="__________"( TO size): LET l$="": LET misses=0: LET n$=""

 200 REM -- One turn --
 210 GO SUB 2000
 220 GO SUB 1500
 230 IF LEN g$=1 THEN GO SUB 600
 240 IF LEN g$>1 THEN GO SUB 700
 250 IF s$<>w$ AND misses<parts THEN GO TO 200

 300 REM -- The end --
 310 LET n$="": GO SUB 2000: PRINT AT 18,0;
 320 IF s$=w$ THEN GO TO 400
 330 LET t$="The word was "+w$+".": GO SUB 2500
 340 LET t$="Sorry, game over.": GO SUB 2500
 350 BEEP .2,-5: BEEP .2,-8: BEEP .5,-12: GO TO 450
 400 LET t$="Correct.  The word was "+w$+".": GO SUB 2500
 410 LET t$="Congratulations! You have lived to play another day.": GO SUB 2500
 420 BEEP .1,12: BEEP .1,16: BEEP .3,19
 450 PRINT AT 0,0;: INPUT "Play again (y/n)? "; LINE g$: GO SUB 1700
 460 IF g$="y" OR g$="yes" THEN GO TO 100
 470 IF g$<>"n" AND g$<>"no" THEN GO TO 450
 480 STOP

 600 REM -- The guess is a letter --
 610 FOR i=1 TO LEN l$
 620 IF l$(i)=g$ THEN LET n$="You have tried "+g$+" already.": RETURN
 630 NEXT i
 640 LET l$=l$+" "+g$: LET found=0
 650 FOR i=1 TO size
 660 IF w$(i)=g$ THEN LET s$(i)=g$: LET found=1
 670 NEXT i
 680 IF NOT found THEN GO SUB 800
 690 RETURN

 700 REM -- The guess is a word --
 710 IF g$=w$ THEN LET s$=w$: RETURN
 720 LET n$="That is not it."

 800 REM -- A miss --
 810 LET misses=misses+1: LET part=misses: GO SUB 5500
 820 RETURN

1000 REM -- Ask for a size, and choose w$ --
1010 PRINT AT 14,0;"How many letters should the"'"word have? Type 6, 7, 8, 9 or"'"10, or just press ENTER for 6."
1020 INPUT "Word length: "; LINE g$
1030 REM The frame counter is the seed. Close seeds need a few turns to drift apart.
1040 IF NOT seeded THEN RANDOMIZE : LET seeded=1+RND+RND
1050 GO SUB 1700: LET size=6*(g$="")
1060 FOR i=6 TO 10
1070 IF g$=STR$ i THEN LET size=i
1080 NEXT i
1090 IF NOT size THEN GO TO 1020
1100 RESTORE 3000+10*size
1110 FOR i=0 TO INT (RND*10): READ w$: NEXT i
1120 PRINT AT 14,0,,,,,,
1130 RETURN

1500 REM -- Ask until g$ is a legal guess --
1510 PRINT AT 0,0;: INPUT "Please enter a letter:"' LINE g$
1520 GO SUB 1700: LET legal=LEN g$
1530 FOR i=1 TO LEN g$
1540 IF g$(i)<"a" OR g$(i)>"z" THEN LET legal=0
1550 NEXT i
1560 IF legal THEN LET n$="": RETURN
1570 PRINT AT 19,0; INK 5;"Type a letter, or the word.",
1580 GO TO 1510

1700 REM -- Put g$ in lower case, without spaces --
1710 LET t$=g$: LET g$=""
1720 FOR i=1 TO LEN t$
1730 IF t$(i)<>" " THEN LET g$=g$+CHR$ (CODE t$(i)+32*(t$(i)>="A" AND t$(i)<="Z"))
1740 NEXT i
1750 RETURN

2000 REM -- Show the word, the letters, and the note n$ --
2010 PRINT AT 14,0;
2020 FOR i=1 TO size: PRINT INK 6;s$(i);" ";: NEXT i
2030 PRINT AT 16,0;: LET t$="Letters guessed:"+l$: GO SUB 2500
2040 PRINT AT 19,0,,AT 19,0; INK 5;n$
2050 RETURN

2500 REM -- Print t$, wrapping between words --
2510 IF LEN t$<=32 THEN PRINT t$: RETURN
2520 LET cut=33
2530 IF t$(cut)<>" " THEN LET cut=cut-1: GO TO 2530
2540 PRINT t$( TO cut-1): LET t$=t$(cut+1 TO ): GO TO 2510

3000 REM -- Ten words of each size --
3060 DATA "strong","quaint","garage","apples","budget","answer","matter","dollar","pursue","please"
3070 DATA "blanket","chimney","dolphin","freight","harvest","journey","mystery","orchard","pyramid","whistle"
3080 DATA "aquarium","cassette","daughter","elephant","keyboard","mountain","notebook","sandwich","spectrum","umbrella"
3090 DATA "adventure","butterfly","chocolate","dangerous","hurricane","labyrinth","orchestra","pineapple","telescope","xylophone"
3100 DATA "basketball","dictionary","earthquake","friendship","helicopter","lighthouse","microphone","playground","strawberry","typewriter"
