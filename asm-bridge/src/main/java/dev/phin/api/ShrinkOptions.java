package dev.phin.api;

import dev.phin.shrink.Platforms;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** What {@link Optimizer#shrink} needs to know beyond the {@link Options}. It is immutable, and needs nothing by default. */
public final class ShrinkOptions {
    final List<String> mainClasses;
    final List<String> own;
    final List<String> keep;
    final List<String> why;
    final List<Path> rules;
    final List<Path> loaded;
    final Platforms platforms;
    private final List<String> platformNames;
    final boolean rulesOnly;
    final boolean rename;
    final @Nullable Path mapping;

    /** Says, by the name of a whole-program change and that of a class, whether the one may touch the other. */
    final BiPredicate<String, String> gate;

    private ShrinkOptions(Builder builder, BiPredicate<String, String> gate) {
        this.gate = gate;
        mainClasses = List.copyOf(builder.mainClasses);
        own = List.copyOf(builder.own);
        keep = List.copyOf(builder.keep);
        why = List.copyOf(builder.why);
        rules = List.copyOf(builder.rules);
        loaded = List.copyOf(builder.loaded);
        platformNames = List.copyOf(builder.platforms);
        platforms = new Platforms(builder.platforms);
        rulesOnly = builder.rulesOnly;
        rename = builder.rename;
        mapping = builder.mapping;
        if (mapping != null && !rename) {
            throw new IllegalArgumentException("a mapping is written only when renaming");
        }
    }

    ShrinkOptions withGate(BiPredicate<String, String> newGate) {
        Builder same = builder()
                .mainClasses(mainClasses)
                .own(own)
                .keep(keep)
                .why(why)
                .rules(rules)
                .loaded(loaded)
                .platforms(platformNames);
        return new ShrinkOptions(same.rulesOnly(rulesOnly).rename(rename).mapping(mapping), newGate);
    }

    public static ShrinkOptions defaults() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Patterns are {@linkplain MethodPattern those of includes}. */
    public static final class Builder {
        private List<String> mainClasses = List.of();
        private List<String> own = List.of();
        private List<String> keep = List.of();
        private List<String> why = List.of();
        private List<Path> rules = List.of();
        private List<Path> loaded = List.of();
        private List<String> platforms = List.of();

        private boolean rulesOnly;
        private boolean rename;
        private @Nullable Path mapping;

        private Builder() {}

        /** Infers no more than ProGuard and R8 do, and shrinks the application's own code too. */
        public Builder rulesOnly(boolean rulesOnly) {
            this.rulesOnly = rulesOnly;
            return this;
        }

        /** Shortens the names that the program cannot observe. */
        public Builder rename(boolean rename) {
            this.rename = rename;
            return this;
        }

        /** Where renaming writes its mapping. By default that is beside the first output, ending in {@code .mapping}. */
        public Builder mapping(@Nullable Path mapping) {
            this.mapping = mapping;
            return this;
        }

        /** Entry points, besides those that the first input's manifest or module descriptor names. */
        public Builder mainClasses(List<String> mainClasses) {
            this.mainClasses = mainClasses;
            return this;
        }

        /** The application's own code, in place of Phin's choice. */
        public Builder own(List<String> own) {
            this.own = own;
            return this;
        }

        /** More to keep. */
        public Builder keep(List<String> keep) {
            this.keep = keep;
            return this;
        }

        /** What the report should explain. */
        public Builder why(List<String> why) {
            this.why = why;
            return this;
        }

        /** Files in ProGuard's syntax. */
        public Builder rules(List<Path> rules) {
            this.rules = rules;
            return this;
        }

        /** A JVM's lists of loaded classes, which stay whole. */
        public Builder loaded(List<Path> loaded) {
            this.loaded = loaded;
            return this;
        }

        /** If there are any, such as {@code linux-x86_64}, the native libraries of other platforms go. */
        public Builder platforms(List<String> platforms) {
            this.platforms = platforms;
            return this;
        }

        /** Throws {@link IllegalArgumentException} for an unknown platform, or a mapping without renaming. */
        public ShrinkOptions build() {
            return new ShrinkOptions(this, (_, _) -> true);
        }
    }
}
