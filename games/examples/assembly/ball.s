| A ball that the stick moves. A prints its position; Start ends the run.

        .macro  firmware number
        jsr     (-0x8000 + 4 * \number).w
        .endm

        .equ    PRESENT, 1
        .equ    PUT_SPRITE, 17
        .equ    SET_SURFACE, 64
        .equ    SET_INK, 66
        .equ    DISC, 76
        .equ    PRINT, 82

        .equ    PAD_PRESSED, 0x312
        .equ    PAD_X, 0x318
        .equ    PAD_Y, 0x31C
        .equ    BUTTON_A, 4
        .equ    BUTTON_START, 6
        .equ    ORANGE, 7
        .equ    TRACE, 0xEC0000
        .equ    EXIT, 0xEC0004

        .globl  _start
_start: moveq   #116,%d0
        moveq   #16,%d1
        moveq   #title_end - title,%d2
        lea     title(%pc),%a0
        firmware PRINT

        move.w  #0x0101,%d0             | a sheet one pattern wide, from pattern 1
        firmware SET_SURFACE
        moveq   #ORANGE,%d0
        firmware SET_INK
        moveq   #8,%d0
        moveq   #8,%d1
        moveq   #7,%d2
        firmware DISC

        move.w  #184,%d6                | no call changes d6 or d7
        moveq   #120,%d7
frame:  add.w   PAD_X.w,%d6
        add.w   PAD_Y.w,%d7
        btst    #BUTTON_A,PAD_PRESSED.w
        beq.s   draw
        move.w  %d6,%d0
        swap    %d0
        move.w  %d7,%d0
        move.l  %d0,TRACE
draw:   move.w  %d6,%d0
        move.w  %d7,%d1
        moveq   #1,%d2
        firmware PUT_SPRITE
        firmware PRESENT
        btst    #BUTTON_START,PAD_PRESSED.w
        beq.s   frame
        move.w  #0,EXIT

title:  .ascii  "HELLO FROM ASSEMBLY"
title_end:
        .even
