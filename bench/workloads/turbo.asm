; A turbo loader that reads 6,912 bytes into the screen through the EAR bit, again and again, and counts good loads.
; Pilot pulses are 1,500 T-states, sync 400, and bits 450 or 900.
        org 32768
        jr start
loads:  dw 0
start:  di
        ld c,0
search: ld h,0
pilot:  call pulses
        cp 48
        jr c,search
        inc h
        jr nz,pilot
sync:   ld b,0
        call edge
        ld a,b
        cp 16
        jr nc,sync
        call edge
        ld ix,16384
        ld de,6912
        ld h,0
byte:   ld l,1
next:   call pulses
        cp 24
        ccf
        rl l
        jr nc,next
        ld (ix+0),l
        inc ix
        ld a,h
        xor l
        ld h,a
        dec de
        ld a,d
        or e
        jr nz,byte
        or h                    ; the bytes XOR to zero
        jr nz,search
        ld hl,(loads)
        inc hl
        ld (loads),hl
        jr search

pulses: ld b,0
        call edge
        call edge
        ld a,b
        ret

edge:   inc b
        ld a,7fh
        in a,(254)
        xor c
        and 64
        jr z,edge
        ld a,c
        cpl
        ld c,a
        and 7
        out (254),a
        ret
        end start
