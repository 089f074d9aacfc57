package dev.phin.shrink.program;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps one copy of each name and reference, since most recur in many classes. Any thread may use it. */
public final class Interner {
    private final Map<String, String> names = new ConcurrentHashMap<>();
    private final Map<Reference, Reference> references = new ConcurrentHashMap<>();

    String share(String name) {
        String known = names.putIfAbsent(name, name);
        return known == null ? name : known;
    }

    Reference share(Reference reference) {
        Reference known = references.get(reference);
        if (known != null) {
            return known;
        }
        Reference shared = new Reference(
                reference.kind(), share(reference.owner()), share(reference.name()), share(reference.descriptor()));
        return Objects.requireNonNullElse(references.putIfAbsent(shared, shared), shared);
    }
}
