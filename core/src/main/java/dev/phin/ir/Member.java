package dev.phin.ir;

/** A symbolic reference to a field or method. The owner is an internal name or an array descriptor. */
public record Member(String owner, String name, String descriptor, boolean onInterface) implements Payload {}
