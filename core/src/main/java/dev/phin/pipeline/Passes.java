package dev.phin.pipeline;

import dev.phin.pass.Pass;
import dev.phin.pass.arrayinit.ArrayInit;
import dev.phin.pass.gvn.Gvn;
import dev.phin.pass.inline.Inline;
import dev.phin.pass.lowerswitch.LowerSwitch;
import dev.phin.pass.outline.Outline;
import dev.phin.pass.scalar.Dce;
import dev.phin.pass.scalar.FoldBoolean;
import dev.phin.pass.scalar.Hoist;
import dev.phin.pass.scalar.JumpThread;
import dev.phin.pass.scalar.LoopBound;
import dev.phin.pass.scalar.Sccp;
import dev.phin.pass.scalar.SimplifyCfg;
import dev.phin.pass.scalar.StringBuilders;
import dev.phin.pass.simplify.Simplify;
import dev.phin.pass.sink.Sink;
import dev.phin.pass.split.Split;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The passes that can be named, and the order in which each preset runs them. */
public final class Passes {
    private static final List<Pass> BUILT_IN = List.of(
            new SimplifyCfg(),
            new Dce(),
            new LoopBound(),
            new Hoist(),
            new Sink(),
            new Inline(),
            new Sccp(),
            new Simplify(),
            new Gvn(),
            new JumpThread(),
            new FoldBoolean(),
            new LowerSwitch(),
            new StringBuilders(),
            new ArrayInit(),
            new Outline(),
            new Split());

    private static final List<String> ORDER = List.of(
            "simplify-cfg",
            "inline",
            "sccp",
            "jump-thread",
            "gvn",
            "simplify",
            "string-builder",
            "array-init",
            "lower-switch",
            "dce",
            "hoist",
            "sink",
            "fold-boolean",
            "lower-switch",
            "dce",
            "loop-bound",
            "simplify-cfg");

    private static final String FOR_SIZE = "outline";

    private static final String LAST = "split";

    private final Map<String, Pass> byName = new LinkedHashMap<>();
    private final List<Pass> extra;

    /** The built-in passes, and the user's own. */
    public Passes(List<Pass> extra) {
        this.extra = List.copyOf(extra);
        for (Pass pass : BUILT_IN) {
            byName.put(pass.name(), pass);
        }
        for (Pass pass : extra) {
            if (byName.putIfAbsent(pass.name(), pass) != null) {
                throw new IllegalArgumentException("two passes are named " + pass.name());
            }
        }
    }

    static boolean isBuiltIn(Pass pass) {
        return BUILT_IN.contains(pass);
    }

    public List<Pass> all() {
        return List.copyOf(byName.values());
    }

    /** Throws {@link IllegalArgumentException}, with a message for the user, if there is no such pass. */
    public Pass named(String name) {
        Pass pass = byName.get(name);
        if (pass == null) {
            throw new IllegalArgumentException(
                    "there is no pass named " + name + "; there are: " + String.join(", ", byName.keySet()));
        }
        return pass;
    }

    /** The names that a preset runs. The user's passes follow the built-in ones, ahead of splitting. */
    public List<String> preset(boolean forSize) {
        List<String> names = new ArrayList<>(ORDER);
        if (forSize) {
            names.add(FOR_SIZE);
        }
        for (Pass pass : extra) {
            names.add(pass.name());
        }
        names.add(LAST);
        return names;
    }

    /** The named passes in the given order, without those that are disabled. */
    public Pipeline pipeline(List<String> names, Collection<String> disabled) {
        for (String name : disabled) {
            named(name);
        }
        List<Pass> passes = new ArrayList<>();
        for (String name : names) {
            if (!disabled.contains(name)) {
                passes.add(named(name));
            }
        }
        return new Pipeline(passes);
    }
}
