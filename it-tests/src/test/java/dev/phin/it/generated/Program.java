package dev.phin.it.generated;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.ShrinkingDistance;

/** A generated class and a way to optimize it. It shrinks by losing a node of its code, or a pass. */
record Program(long seed, Set<Long> pruned, Configuration configuration) implements Shrinkable<Program> {
    static Program of(long seed) {
        return new Program(seed, Set.of(), Configuration.random(new Dice(~seed), Sample.hasRefrain(seed)));
    }

    Sample sample() {
        return new Sample(seed, pruned);
    }

    @Override
    public Program value() {
        return this;
    }

    @Override
    public Stream<Shrinkable<Program>> shrink() {
        Sample sample = sample();
        Stream<Program> fewerMethods = sample.methods.stream().map(this::without);
        Stream<Program> fewerPasses =
                configuration.simpler().stream().map(simpler -> new Program(seed, pruned, simpler));
        Stream<Program> lessCode = sample.nodes.stream().distinct().map(this::without);
        return Stream.concat(Stream.concat(fewerMethods, fewerPasses), lessCode).map(program -> program);
    }

    private Program without(long node) {
        Set<Long> more = new HashSet<>(pruned);
        more.add(node);
        return new Program(seed, more, configuration);
    }

    @Override
    public ShrinkingDistance distance() {
        return ShrinkingDistance.of(Integer.MAX_VALUE
                - pruned.size()
                + (long) configuration.passes().size()
                + configuration.rounds());
    }

    @Override
    public String toString() {
        return "Program.of(" + seed + "L) less " + pruned.size() + " nodes, with " + configuration;
    }
}
