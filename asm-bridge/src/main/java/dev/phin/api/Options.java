package dev.phin.api;

import dev.phin.hierarchy.ClassSource;
import dev.phin.pass.Observer;
import dev.phin.pass.Pass;
import dev.phin.pass.Policy;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to optimize. It is immutable; {@link Builder} explains each option. */
public final class Options {
    /** Hidden, so that a release can add to it. */
    record Values(
            Preset preset,
            @Nullable List<String> passes,
            List<String> disabledPasses,
            List<Pass> extraPasses,
            List<String> includes,
            List<String> excludes,
            List<Path> classPath,
            ClassSource classLookup,
            @Nullable Path jdk,
            int threads,
            int splitLimit,
            boolean selfCheck,
            boolean stripSignatures,
            boolean dryRun,
            Observer observer,
            @Nullable Path profile,
            @Nullable Path baseline) {
        Values {
            passes = passes == null ? null : passes.equals(List.of("none")) ? List.of() : List.copyOf(passes);
            disabledPasses = List.copyOf(disabledPasses);
            extraPasses = List.copyOf(extraPasses);
            includes = List.copyOf(includes);
            excludes = List.copyOf(excludes);
            classPath = List.copyOf(classPath);
            threads = positive("the number of threads", threads);
            splitLimit = positive("the split limit", splitLimit);
        }
    }

    private final Values values;

    Options(Values values) {
        this.values = values;
    }

    public Preset preset() {
        return values.preset;
    }

    public @Nullable List<String> passes() {
        return values.passes;
    }

    public List<String> disabledPasses() {
        return values.disabledPasses;
    }

    public List<Pass> extraPasses() {
        return values.extraPasses;
    }

    public List<String> includes() {
        return values.includes;
    }

    public List<String> excludes() {
        return values.excludes;
    }

    public List<Path> classPath() {
        return values.classPath;
    }

    public ClassSource classLookup() {
        return values.classLookup;
    }

    public @Nullable Path jdk() {
        return values.jdk;
    }

    public int threads() {
        return values.threads;
    }

    public int splitLimit() {
        return values.splitLimit;
    }

    public boolean selfCheck() {
        return values.selfCheck;
    }

    public boolean stripSignatures() {
        return values.stripSignatures;
    }

    public boolean dryRun() {
        return values.dryRun;
    }

    public Observer observer() {
        return values.observer;
    }

    public @Nullable Path profile() {
        return values.profile;
    }

    public @Nullable Path baseline() {
        return values.baseline;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Options it && values.equals(it.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }

    public static Options defaults() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** A builder that starts from these options. */
    public Builder toBuilder() {
        return builder()
                .preset(values.preset)
                .passes(values.passes)
                .disabledPasses(values.disabledPasses)
                .extraPasses(values.extraPasses)
                .includes(values.includes)
                .excludes(values.excludes)
                .classPath(values.classPath)
                .classLookup(values.classLookup)
                .jdk(values.jdk)
                .threads(values.threads)
                .splitLimit(values.splitLimit)
                .selfCheck(values.selfCheck)
                .stripSignatures(values.stripSignatures)
                .dryRun(values.dryRun)
                .observer(values.observer)
                .profile(values.profile)
                .baseline(values.baseline);
    }

    private static int positive(String what, int value) {
        if (value < 1) {
            throw new IllegalArgumentException(what + " must be at least 1, not " + value);
        }
        return value;
    }

    /** Starts from the defaults, which are safe for any input. */
    public static final class Builder {
        private Preset preset = Preset.DEFAULT;
        private @Nullable List<String> passes;
        private List<String> disabledPasses = List.of();
        private List<Pass> extraPasses = List.of();
        private List<String> includes = List.of();
        private List<String> excludes = List.of();
        private List<Path> classPath = List.of();
        private ClassSource classLookup = ClassSource.EMPTY;
        private @Nullable Path jdk;
        private int threads = Runtime.getRuntime().availableProcessors();
        private int splitLimit = Policy.HOTSPOT_LIMIT;
        private boolean selfCheck;
        private boolean stripSignatures;
        private boolean dryRun;
        private Observer observer = Observer.NONE;
        private @Nullable Path profile;
        private @Nullable Path baseline;

        private Builder() {}

        /** What may be given up. */
        public Builder preset(Preset preset) {
            this.preset = preset;
            return this;
        }

        /** The passes to run in place of the preset's, in order, or just {@code none}. Null means the preset's. */
        public Builder passes(@Nullable List<String> passes) {
            this.passes = passes;
            return this;
        }

        /** Passes to leave out. */
        public Builder disabledPasses(List<String> disabledPasses) {
            this.disabledPasses = disabledPasses;
            return this;
        }

        /** The caller's own passes. A preset runs them after its own, before splitting. */
        public Builder extraPasses(List<Pass> extraPasses) {
            this.extraPasses = extraPasses;
            return this;
        }

        /** If there are any, only what matches one of these {@linkplain MethodPattern patterns} is changed. */
        public Builder includes(List<String> includes) {
            this.includes = includes;
            return this;
        }

        /** What matches one of these {@linkplain MethodPattern patterns} stays as it is. */
        public Builder excludes(List<String> excludes) {
            this.excludes = excludes;
            return this;
        }

        /** Jars and directories that the input depends on. They allow more savings, and are never required. */
        public Builder classPath(List<Path> classPath) {
            this.classPath = classPath;
            return this;
        }

        /** More dependencies, for classes that are not in files. */
        public Builder classLookup(ClassSource classLookup) {
            this.classLookup = classLookup;
            return this;
        }

        /** The home of the oldest JDK that the code will run on. Null means any that each class's version allows. */
        public Builder jdk(@Nullable Path jdk) {
            this.jdk = jdk;
            return this;
        }

        /** How many classes are worked on at once. The output does not depend on it. */
        public Builder threads(int threads) {
            this.threads = threads;
            return this;
        }

        /** Methods with more bytes of code are split. */
        public Builder splitLimit(int splitLimit) {
            this.splitLimit = splitLimit;
            return this;
        }

        /** Verifies the IR after each pass, writes every method anew, and fails on any error. */
        public Builder selfCheck(boolean selfCheck) {
            this.selfCheck = selfCheck;
            return this;
        }

        /** Removes the signatures of a signed input, which is otherwise refused. */
        public Builder stripSignatures(boolean stripSignatures) {
            this.stripSignatures = stripSignatures;
            return this;
        }

        /** Does all the work and reports on it, but leaves no output. */
        public Builder dryRun(boolean dryRun) {
            this.dryRun = dryRun;
            return this;
        }

        /** Watches the passes at work, from several threads. */
        public Builder observer(Observer observer) {
            this.observer = observer;
            return this;
        }

        /** A flight recording, by which a check ranks the methods that it finds. */
        public Builder profile(@Nullable Path profile) {
            this.profile = profile;
            return this;
        }

        /** A file of the methods that a check accepts. If it does not exist, the check writes it, with all that it finds. */
        public Builder baseline(@Nullable Path baseline) {
            this.baseline = baseline;
            return this;
        }

        /** Throws {@link IllegalArgumentException} if a number is out of range. */
        public Options build() {
            return new Options(new Values(
                    preset,
                    passes,
                    disabledPasses,
                    extraPasses,
                    includes,
                    excludes,
                    classPath,
                    classLookup,
                    jdk,
                    threads,
                    splitLimit,
                    selfCheck,
                    stripSignatures,
                    dryRun,
                    observer,
                    profile,
                    baseline));
        }
    }
}
