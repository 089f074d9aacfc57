package dev.phin.ir;

/** What an instruction holds besides its operands. Payloads are immutable and compare by content. */
public sealed interface Payload permits Constant, Member, CallSite, Element, Condition, Cases {}
