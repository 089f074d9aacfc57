package dev.phin.ir.text;

import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names of blocks, values and variables. Whatever has been parsed or printed keeps its name while passes change
 * the function around it, so that two listings can be compared.
 */
public final class Names {
    private final IdentityHashMap<Function, Scope> scopes = new IdentityHashMap<>();

    /** The latest name of each thing, which it asks for again when it moves to another function. */
    private final IdentityHashMap<Object, String> wishes = new IdentityHashMap<>();

    private @Nullable Scope shared;

    /** Names that are unique across functions, for a method and its helpers: one name then means one thing. */
    public static Names shared() {
        Names names = new Names();
        names.shared = names.new Scope();
        return names;
    }

    /** A block's label. */
    public String of(Block block) {
        return in(block.function()).block(block);
    }

    Scope in(Function function) {
        return shared != null ? shared : scopes.computeIfAbsent(function, _ -> new Scope());
    }

    final class Scope {
        private final IdentityHashMap<Object, String> given = new IdentityHashMap<>();
        private final Set<String> blocks = new HashSet<>();
        private final Set<String> values = new HashSet<>();
        private final Set<String> variables = new HashSet<>();
        private final Set<String> stems = new HashSet<>();
        private final Map<String, Integer> counters = new HashMap<>();

        String give(Object thing, String name) {
            given.put(thing, name);
            wishes.put(thing, name);
            if (thing instanceof Block) {
                blocks.add(name);
            } else {
                (thing instanceof Variable ? variables : values).add(name);
                stems.add(Syntax.stem(name));
            }
            return name;
        }

        String block(Block block) {
            String name = given.get(block);
            if (name != null) {
                return name;
            }
            name = wishes.get(block);
            return give(block, name == null || blocks.contains(name) ? numbered("b", 0, blocks) : name);
        }

        String variable(Variable variable) {
            String name = given.get(variable);
            if (name != null) {
                return name;
            }
            name = variable.name();
            if (name == null || !Syntax.isIdentifier(name)) {
                name = "local" + variable.slot();
            }
            return give(variable, stems.contains(name) ? numbered(name + "_", 2, stems) : name);
        }

        String value(Value value) {
            Variable variable = value.variable();
            String stem = variable == null ? null : variable(variable);
            String name = given.get(value);
            if (name != null && fits(name, stem)) {
                return name;
            }
            name = wishes.get(value);
            if (name != null && fits(name, stem) && !values.contains(name)) {
                return give(value, name);
            }
            if (stem == null) {
                return give(value, numbered("v", 0, stems));
            }
            return give(value, values.contains(stem) ? numbered(stem + ".", 1, values) : stem);
        }

        private boolean fits(String name, @Nullable String stem) {
            return stem == null ? !variables.contains(Syntax.stem(name)) : stem.equals(Syntax.stem(name));
        }

        private String numbered(String prefix, int first, Set<String> taken) {
            int number = counters.getOrDefault(prefix, first);
            while (taken.contains(prefix + number)) {
                number++;
            }
            counters.put(prefix, number + 1);
            return prefix + number;
        }
    }
}
