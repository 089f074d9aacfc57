package dev.phin.it.generated;

import dev.phin.engine.ClassOptimizer;
import dev.phin.engine.ClassResult;
import dev.phin.engine.MethodFilter;
import dev.phin.engine.Settings;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.hierarchy.ClassSource;
import dev.phin.pass.Pass;
import dev.phin.pass.Policy;
import dev.phin.pipeline.Passes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One way to run Phin, always with its self-check.
 *
 * @param knowsWorld whether the classes that the sample uses are part of the input, or else unknown
 * @param rounds how many times Phin runs, each time on its last output
 * @param isWatched whether field accesses and variables are compared too, which takes longer
 */
record Configuration(
        List<String> passes, boolean forSize, int splitLimit, boolean knowsWorld, int rounds, boolean isWatched) {
    static final Passes PASSES = new Passes(List.of());
    static final List<String> NAMES = PASSES.all().stream().map(Pass::name).toList();
    private static final Passes WITH_OWN = new Passes(List.of(new RandomRegions()));

    static final ClassIndex BLIND = new ClassIndex(ClassSource.EMPTY, ClassSource.EMPTY);
    static final ClassIndex INFORMED = BLIND.withSources(Configuration::findInWorld, ClassSource.EMPTY);

    /** No pass, one pass, a preset or passes in any order. */
    static Configuration random(Dice dice, boolean outlines) {
        boolean forSize = outlines || dice.oneIn(2);
        int form = dice.below(10);
        List<String> passes = new ArrayList<>(form < 3 ? PASSES.preset(forSize) : List.of());
        if (form >= 4 && dice.oneIn(3)) {
            passes.add("simplify-cfg"); // some passes find little to do before it
        }
        for (int count = form < 4 ? 0 : form < 8 ? 1 : 2 + dice.below(8); count > 0; count--) {
            passes.add(dice.pick(NAMES));
        }
        if (outlines && !passes.contains("outline")) {
            passes.add(dice.below(passes.size() + 1), "outline");
        }
        int limit = form < 3 && !dice.oneIn(3) ? Policy.HOTSPOT_LIMIT : dice.of(20, 40, 60, 100, 200);
        return new Configuration(passes, forSize, limit, !dice.oneIn(3), dice.oneIn(12) ? 2 : 1, dice.oneIn(6));
    }

    /** No pass, each pass and the presets with several limits, for debugging and for size. */
    static List<Configuration> standard() {
        List<Configuration> all = new ArrayList<>();
        for (boolean forSize : new boolean[] {false, true}) {
            all.add(new Configuration(List.of(), forSize, Policy.HOTSPOT_LIMIT, false, 2, false));
            for (String name : NAMES) {
                all.add(new Configuration(List.of(name), forSize, 40, true, 1, true));
            }
            for (int limit : new int[] {20, 60, Policy.HOTSPOT_LIMIT}) {
                all.add(new Configuration(PASSES.preset(forSize), forSize, limit, limit != 60, 1, false));
            }
        }
        return all;
    }

    ClassResult optimize(byte[] bytes) {
        MethodFilter filter = (owner, name, descriptor) -> !Fixtures.METHODS.contains(name + descriptor);
        Settings settings = new Settings(WITH_OWN.pipeline(passes, List.of()), forSize, splitLimit, true, filter);
        return new ClassOptimizer(settings, knowsWorld ? INFORMED : BLIND).optimize(bytes);
    }

    /** The size preset promises nothing about lines and variables. */
    Execution load(byte[] bytes) throws ReflectiveOperationException {
        Execution plain = new Execution(bytes, !forSize); // this verifies the very bytes
        return isWatched ? new Execution(Watch.instrument(bytes, !forSize), !forSize) : plain;
    }

    /** The same with one thing less. */
    List<Configuration> simpler() {
        List<Configuration> simpler = new ArrayList<>();
        if (rounds > 1) {
            simpler.add(new Configuration(passes, forSize, splitLimit, knowsWorld, 1, isWatched));
        }
        for (int i = 0; i < passes.size(); i++) {
            List<String> fewer = new ArrayList<>(passes);
            fewer.remove(i);
            simpler.add(new Configuration(fewer, forSize, splitLimit, knowsWorld, rounds, isWatched));
        }
        return simpler;
    }

    private static List<byte[]> findInWorld(String name) {
        try (InputStream in = World.class.getResourceAsStream("/" + name + ".class")) {
            return in == null || !name.startsWith("dev/phin/it/") ? List.of() : List.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
