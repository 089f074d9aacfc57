package dev.phin.ir;

public sealed interface Payload permits Member {}
