# A reconstruction. All that is known of the original is that it explained the order in which to use the parts.
#program "INSTRUCT"
#autostart 10
  10 REM INSTRUCT: a reconstruction. The original is lost.
  20 BORDER 4: PAPER 4: INK 0: CLS
  30 PRINT INVERSE 1;"    HANGMAN: THE INSTRUCTIONS   "
  40 PRINT "        (a reconstruction)"
  50 PRINT '"1 Load HANGDATA to make a list"'"  of words. It saves them on"'"  tape, under the name of your"'"  category."
  60 PRINT '"2 Load HANGMAN, then play it a"'"  list. It asks for one called"'"  ""data"". A list called ""fruit"""'"  follows it on this tape."
  70 PRINT '"3 Guess the word a letter at a"'"  time. Eleven misses and you"'"  hang. P plays again, X stops."
  80 PRINT AT 19,0;"Press D to load HANGDATA,"'"      H to load HANGMAN,"'"   or X to stop."
  90 LET k$=INKEY$
 100 IF k$="d" OR k$="D" THEN CLS : LOAD "HANGDATA"
 110 IF k$="h" OR k$="H" THEN CLS : LOAD "HANGMAN"
 120 IF k$<>"x" AND k$<>"X" THEN GO TO 90
