package dev.phin.ir;

import java.util.List;

/** The payload of {@code invokedynamic}. Each instruction links on its own, so none is ever copied or merged. */
public record CallSite(String name, String descriptor, Constant.Handle bootstrap, List<Constant> arguments)
        implements Payload {}
