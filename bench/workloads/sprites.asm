; Self-modifying code under IM 2: sprites shifted by a patched jump, and drawn with a patched opcode.
        org 32768
frames  equ 23672
start:  di
        ld hl,0fe00h
        ld de,0fe01h
        ld bc,256
        ld (hl),0fdh
        ldir
        ld a,0c3h
        ld (0fdfdh),a
        ld hl,tick
        ld (0fdfeh),hl
        ld a,0feh
        ld i,a
        im 2
        ei
        ld de,0
next:   ld a,d                  ; D = y, E = x
        add a,37
        and 127
        ld d,a
        ld a,e
        add a,11
        ld e,a
        push de
        call sprite
        pop de
        jr next

sprite: ld a,e
        and 7
        ld (shift+1),a
        ld a,e
        and 8
        add a,0aeh              ; XOR (HL) or OR (HL)
        ld (left),a
        ld (right),a
        ld c,e
        ld b,d
        ld a,b
        call 22b1h              ; the ROM's PIXEL-ADD, past its range check
        ld ix,shape
        ld b,16
row:    ex de,hl
        ld l,(ix+0)
        ld h,0
shift:  jr $
        rept 7
        add hl,hl
        endm
        ex de,hl
        ld a,d
left:   xor (hl)
        ld (hl),a
        inc l
        ld a,e
right:  xor (hl)
        ld (hl),a
        dec l
        inc ix
        inc h
        ld a,h
        and 7
        jr nz,same
        ld a,l
        add a,32
        ld l,a
        jr c,same
        ld a,h
        sub 8
        ld h,a
same:   djnz row
        ret

tick:   ld (keep+1),hl
        push af
        ld hl,frames
        inc (hl)
        jr nz,counted
        ld hl,(frames+1)
        inc hl
        ld (frames+1),hl
counted: pop af
keep:   ld hl,0
        ei
        reti

shape:  db 24,60,126,219,255,90,129,66,24,60,126,219,255,36,90,165
        end start
