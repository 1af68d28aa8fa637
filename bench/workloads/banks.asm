; Bank switching: about 1,500 writes to 7FFD a frame, each followed by work in the bank. A 48K ignores them.
        org 32768
start:  ld sp,32767+4096
        ei
        ld bc,7ffdh
        ld hl,57344
        ld d,16
next:   out (c),d
        add a,(hl)
        ld (hl),a
        inc d
        res 3,d
        inc l
        jp next
        end start
