# A reconstruction: the original's words, spelt as it spelt them, laid out as HANGDATA saves them.
#array "fruit"
#var w$(6,12)="5",\
  "\{5}APPLE",\
  "\{6}ORANGE",\
  "\{7}PLANTAN",\
  "\{11}POMEGRANITE",\
  "\{7}TOMATOE"
