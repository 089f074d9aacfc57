package dev.phin.shrink.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The options of rule files that apply to a whole run. */
public final class Directives {
    /** The last few ask for what Phin does anyway. */
    static final Set<String> NAMES = Set.of(
            "-dontshrink",
            "-dontoptimize",
            "-dontobfuscate",
            "-keepattributes",
            "-keeppackagenames",
            "-keepparameternames",
            "-keepdirectories",
            "-dontwarn",
            "-dontnote",
            "-ignorewarnings",
            "-dontusemixedcaseclassnames");

    private record Given(String option, Wildcards filter) {}

    private final List<Given> given = new ArrayList<>();
    private final Map<String, Boolean> attributes = new ConcurrentHashMap<>();

    void add(String option, String filter) {
        given.add(new Given(option, filter.isEmpty() ? Wildcards.ANY : new Wildcards(List.of(filter.split(",", -1)))));
    }

    public void addAll(Directives other) {
        given.addAll(other.given);
    }

    public boolean has(String option) {
        return given.stream().anyMatch(it -> it.option.equals(option));
    }

    public boolean keepsAttribute(String name) {
        return attributes.computeIfAbsent(
                name,
                _ -> matches("-keepattributes", name)
                        || (name.equals("LocalVariableTable") && has("-keepparameternames")));
    }

    /** The name has dots. */
    public boolean keepsPackage(String name) {
        return matches("-keeppackagenames", name);
    }

    private boolean matches(String option, String name) {
        return given.stream().anyMatch(it -> it.option.equals(option) && it.filter.matches(name, new ArrayList<>()));
    }
}
