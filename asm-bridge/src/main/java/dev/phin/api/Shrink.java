package dev.phin.api;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Entry;
import dev.phin.archive.Staging;
import dev.phin.shrink.ProgramEdits;
import dev.phin.shrink.Shrinker;
import dev.phin.shrink.program.Item;
import dev.phin.shrink.program.Parallel;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of one run of {@link Optimizer#shrink} that comes ahead of rewriting, and its findings. */
final class Shrink {
    private static final int MOST_CAUSES = 50;
    private static final int MOST_CHAINS = 100;

    private final ShrinkOptions options;

    private ShrinkReport.@Nullable Values findings;
    private @Nullable ProgramEdits edits;
    private @Nullable Path mapping;
    private boolean isDryRun;

    private record Selector(MethodPattern pattern) implements Shrinker.Selector {
        @Override
        public boolean selects(ProgramClass type) {
            return pattern.matchesWhole(type.name);
        }

        @Override
        public boolean selects(ProgramMember member) {
            return pattern.accepts(member.owner.name, member.name, member.descriptor);
        }

        @Override
        public String toString() {
            return pattern.toString();
        }
    }

    Shrink(ShrinkOptions options) {

        this.options = options;
    }

    ProgramEdits plan(Shrinker.Inputs inputs, Options general, Consumer<String> warnings) throws IOException {
        isDryRun = general.dryRun();
        Shrinker.Request request = new Shrinker.Request(
                options.mainClasses,
                selectors(options.own),
                selectors(options.keep),
                options.rules,
                options.loaded,
                options.platforms,
                options.rulesOnly,
                options.rename,
                general.preset() == Preset.SIZE,
                options.gate);
        Shrinker shrinker = new Shrinker(request, inputs, new Parallel() {
            @Override
            public <T> List<T> map(List<Entry> entries, Task<T> task) throws IOException {
                try (InOrder<T> tasks = new InOrder<>(general.threads(), Progress.NONE)) {
                    entries.forEach(entry -> tasks.add(() -> task.run(entry), entry.size()));
                    List<T> results = new ArrayList<>(entries.size());
                    while (tasks.hasNext()) {
                        results.add(tasks.next());
                    }
                    return results;
                }
            }
        });
        try {
            edits = shrinker.run();
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
        shrinker.warnings().forEach(warnings);
        Collection<ProgramClass> classes = shrinker.program().classes();
        boolean isMerged = classes.stream()
                        .map(type -> type.entries.getFirst().container())
                        .distinct()
                        .count()
                == 1;
        findings = new ShrinkReport.Values(
                shrinker.ownCode(),
                sum("", classes),
                parts(
                        classes,
                        type -> isMerged
                                ? treeOf(type)
                                : type.entries.getFirst().container().location()),
                parts(classes, type -> type.packageName().replace('/', '.')),
                causes(classes),
                shrinker.openSites().stream()
                        .map(site -> site.caller() + " calls " + site.method())
                        .distinct()
                        .sorted()
                        .toList(),
                chains(classes, warnings),
                List.copyOf(shrinker.unapplied()));
        return Objects.requireNonNull(edits);
    }

    /** Has the mapping appear together with the output. */
    void finish(List<Job> jobs, Staging staging) throws IOException {
        if (!options.rename || isDryRun) {
            return;
        }
        Path output = jobs.getFirst().output();
        Path named = output.endsWith(".") || output.endsWith("..")
                ? output.toAbsolutePath().normalize()
                : output;
        Path target = Objects.requireNonNullElseGet(
                options.mapping,
                () -> named.resolveSibling(
                        String.valueOf(named.getFileName()).replaceFirst("\\.[jwe]ar$", "") + ".mapping"));
        List<Path> others = new ArrayList<>(options.rules);
        others.addAll(options.loaded);
        jobs.forEach(job -> others.addAll(List.of(job.input(), job.output())));
        for (Path other : others) {
            if (Staging.resolve(target).equals(Staging.resolve(other))) {
                throw new ArchiveException(target, "is an input or an output, and the mapping would overwrite it");
            }
        }
        try {
            Path staged = staging.pathFor(target, false);
            Files.write(
                    staged,
                    Objects.requireNonNullElse(Objects.requireNonNull(edits).mapping(), "")
                            .getBytes(StandardCharsets.UTF_8));
            staging.schedule(staged, target, null);
        } catch (IOException e) {
            throw ArchiveException.cannot("write", target, e);
        }
        mapping = target;
    }

    ShrinkReport report(Report optimization) {
        return new ShrinkReport(optimization, Objects.requireNonNull(findings), mapping);
    }

    private static List<Shrinker.Selector> selectors(List<String> patterns) {
        return patterns.stream()
                .<Shrinker.Selector>map(text -> new Selector(new MethodPattern(text)))
                .toList();
    }

    /** A reversed domain takes two parts of a name, so the third tells the library. */
    private static String treeOf(ProgramClass type) {
        String[] parts = type.packageName().split("/", -1);
        return String.join(".", Arrays.copyOf(parts, Math.min(parts.length, parts[0].length() <= 3 ? 3 : 1)));
    }

    private static List<ShrinkReport.Part> parts(Collection<ProgramClass> classes, Function<ProgramClass, String> key) {
        return classes.stream()
                .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(group -> sum(group.getKey(), group.getValue()))
                .sorted(Comparator.comparingLong(part -> -part.codeKept()))
                .toList();
    }

    private static ShrinkReport.Part sum(String name, Collection<ProgramClass> classes) {
        List<ProgramMember> methods = methodsOf(classes).toList();
        List<ProgramMember> reached =
                methods.stream().filter(method -> method.isReached).toList();
        return new ShrinkReport.Part(
                name,
                classes.size(),
                (int) classes.stream().filter(Item::isKept).count(),
                methods.size(),
                reached.size(),
                methods.stream().mapToLong(method -> method.codeSize).sum(),
                reached.stream().mapToLong(method -> method.codeSize).sum());
    }

    private static Stream<ProgramMember> methodsOf(Collection<ProgramClass> classes) {
        return classes.stream().flatMap(type -> type.members.values().stream()).filter(member -> member.codeSize > 0);
    }

    private static List<ShrinkReport.Cause> causes(Collection<ProgramClass> classes) {
        Map<Reason, Long> code = new HashMap<>();
        methodsOf(classes)
                .filter(method -> method.isReached && !method.owner.isOwn)
                .forEach(method -> {
                    Reason reason = Objects.requireNonNull(method.reason);
                    for (Item from = reason.from(); !reason.isInferred() && from != null; from = reason.from()) {
                        reason = Objects.requireNonNull(from.reason);
                    }
                    code.merge(reason, (long) method.codeSize, Long::sum);
                });
        return code.entrySet().stream()
                .map(it -> new ShrinkReport.Cause(spell(it.getKey()), it.getValue()))
                .sorted(Comparator.comparingLong((ShrinkReport.Cause cause) -> -cause.code())
                        .thenComparing(ShrinkReport.Cause::reason))
                .limit(MOST_CAUSES)
                .toList();
    }

    private static String spell(Reason reason) {
        return reason.from() == null ? reason.text() : reason.text() + ' ' + reason.from();
    }

    private List<ShrinkReport.Chain> chains(Collection<ProgramClass> classes, Consumer<String> warnings) {
        List<ShrinkReport.Chain> chains = new ArrayList<>();
        for (Shrinker.Selector selector : selectors(options.why)) {
            List<Item> items = classes.stream()
                    .flatMap(type -> selector.selects(type)
                            ? Stream.<Item>of(type)
                            : type.members.values().stream().filter(selector::selects))
                    .toList();
            if (items.isEmpty() || items.size() > MOST_CHAINS) {
                warnings.accept("--why '" + selector + "' matches "
                        + (items.isEmpty()
                                ? "nothing"
                                : items.size() + " items; the first " + MOST_CHAINS + " are shown"));
            }
            for (Item item : items.subList(0, Math.min(items.size(), MOST_CHAINS))) {
                List<String> steps = new ArrayList<>();
                for (Reason reason = item.reason;
                        reason != null;
                        reason = reason.from() == null ? null : reason.from().reason) {
                    steps.add(spell(reason));
                }
                chains.add(new ShrinkReport.Chain(item.toString(), steps));
            }
        }
        return chains;
    }
}
