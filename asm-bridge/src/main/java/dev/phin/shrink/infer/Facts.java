package dev.phin.shrink.infer;

import dev.phin.shrink.program.Item;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reason;
import dev.phin.shrink.program.Reference;
import dev.phin.shrink.trace.Resolution;
import dev.phin.shrink.trace.Tracer;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** What is known so far of the names that the program has at hand, and of what it does with classes. */
final class Facts implements Tracer.Listener {
    private static final Pattern PROSE = Pattern.compile("[A-Z][a-z]+ [\\w'%\1]+ [^{}$<#]*");

    final Program program;
    final Tracer tracer;

    /** The words in reached strings and in resources that could name a member. */
    final Set<String> words = new HashSet<>();

    /** The packages that strings name, by their names with dots. */
    final Map<String, Item> packages = new LinkedHashMap<>();

    /** The classes that strings and resources name, and why. */
    final Map<ProgramClass, Reason> named = new LinkedHashMap<>();

    final Set<ProgramClass> mentioned = new HashSet<>();

    /** The packages and classes of the libraries that reached code calls, and one caller for each. */
    final Map<String, ProgramMember> calledPackages = new HashMap<>();

    final Set<Lookup.Site> sites = new LinkedHashSet<>();
    final NameFinder finder;

    /** Strings that start the name of a class, and where each stands. */
    final Map<String, Item> stems = new LinkedHashMap<>();

    boolean namesClassFiles;

    /** Is only as much inferred as ProGuard and R8 do? */
    final boolean rulesOnly;

    /** Do classes lose the attributes that reflection cannot get at? */
    final boolean strips;

    /** The methods that ask who has called them. */
    final Set<ProgramMember> stackReaders = new LinkedHashSet<>();

    /** No member of these names is renamed. */
    final Set<String> fixedNames = new HashSet<>();

    /** The types that a proxy or a generated class may implement. */
    final Set<ProgramClass> mayBeImplemented = new HashSet<>();

    /** The types under which an object may get to code that knows it only as an {@code Object}, or be printed. */
    private final Set<ProgramClass> escaped = new HashSet<>();

    private final Set<ProgramClass> printed = new HashSet<>();

    private final Map<Ability, Reason> abilities = new EnumMap<>(Ability.class);
    private final Map<ProgramClass, Reason> exposures = new HashMap<>();
    private final Set<String> strings = new HashSet<>();
    private final Set<String> continued = new HashSet<>();
    private final Set<String> compared = new HashSet<>();
    private final Set<String> calls = new HashSet<>();
    private int changes;

    Facts(Program program, boolean rulesOnly, boolean strips) {
        this.rulesOnly = rulesOnly;
        this.strips = strips;
        this.program = program;
        finder = new NameFinder(program);
        tracer = new Tracer(program, this, !strips);
    }

    /** Grows with every new fact or mark. */
    long progress() {
        return (long) changes
                + tracer.marks()
                + words.size()
                + named.size()
                + packages.size()
                + mentioned.size()
                + stems.size()
                + escaped.size()
                + printed.size()
                + mayBeImplemented.size()
                + sites.size();
    }

    boolean can(Ability ability) {
        return abilities.containsKey(ability);
    }

    int abilityCount() {
        return abilities.size();
    }

    /** Where the program first showed that it does this. */
    @Nullable
    Item whereItCan(Ability ability) {
        Reason reason = abilities.get(ability);
        return reason == null ? null : reason.from();
    }

    void grant(Ability ability, @Nullable Item where) {
        changes += abilities.putIfAbsent(ability, Reason.inferred(ability.name(), where)) == null ? 1 : 0;
    }

    void expose(ProgramClass type, ProgramClass.Exposure exposure, Reason reason) {
        if (!type.isLibrary && type.exposure.compareTo(exposure) < 0) {
            type.exposure = exposure;
            exposures.put(type, reason);
            tracer.keep(type, reason);
            tracer.mark(type);
        }
    }

    void observe(ProgramClass type) {
        if (!type.isObserved && !type.isLibrary) {
            type.isObserved = true;
            tracer.mark(type);
        }
    }

    void observe(ProgramMember member) {
        if (!member.isObserved) {
            member.isObserved = true;
            tracer.mark(member.owner);
        }
    }

    void observe(String name) {
        ProgramClass type = program.find(name);
        if (type != null) {
            observe(type);
        }
    }

    /** Reflection sees the type, and objects of it. */
    void escape(String name) {
        ProgramClass type = program.find(name);
        if (type != null) {
            observe(type);
            escaped.add(type);
        }
    }

    /** May an instance of exactly this class be asked for its class? */
    boolean escapes(ProgramClass type) {
        return type.isInstantiated && !Collections.disjoint(escaped, type.ancestors());
    }

    /** May an instance be printed by a {@code toString} that spells its class? */
    boolean printsItsClass(ProgramClass type) {
        return type.isInstantiated
                && !type.is(Opcodes.ACC_ENUM)
                && !Collections.disjoint(printed, type.ancestors())
                && Resolution.resolve(type, "toString:()Ljava/lang/String;").stream()
                        .anyMatch(it -> it.owner.isLibrary || it.owner.isInterface());
    }

    @Override
    public void leak(Reference reference) {
        ProgramClass type = program.find(reference.owner());
        if (reference.kind() == Reference.Kind.MEMBER_NAME) {
            fixedNames.add(reference.name());
        } else if (type == null || rulesOnly) {
            return;
        } else if (reference.kind() == Reference.Kind.NAME) {
            observe(type);
        } else if (reference.kind() == Reference.Kind.PRINT) {
            printed.add(type);
        } else if (program.find(reference.name()) == null
                && (reference.kind() == Reference.Kind.ESCAPE || mayExtend(type, reference.name()))) {
            escaped.add(type);
        }
    }

    private static boolean mayExtend(ProgramClass type, String library) {
        return type.ancestors().stream().anyMatch(it -> it.name.equals(library) || it.versions.isEmpty());
    }

    void hand(String name, Reason reason) {
        ProgramClass type = program.find(name);
        if (type != null) {
            expose(type, ProgramClass.Exposure.HANDED, reason);
        }
    }

    /** The class may be loaded by its name, which initializes it. */
    void load(ProgramClass type, Reason reason) {
        expose(type, ProgramClass.Exposure.NAMED, reason);
        tracer.initialize(type, reason);
    }

    @Nullable
    Reason whyExposed(ProgramClass type) {
        return exposures.get(type);
    }

    @Override
    public void string(String text, Item user) {
        if (user instanceof ProgramMember method && Names.isGuard(method.owner.name)) {
            return;
        }
        if (!strings.add(text)) {
            return;
        }
        namesClassFiles |= text.endsWith(".class");
        if (text.contains("META-INF/services")) {
            grant(Ability.LOADS_SERVICES, user);
        }
        NameFinder.Found found = finder.find(text, true);
        Reason reason = Reason.inferred("named by a string in", user);
        for (ProgramClass type : found.classes()) {
            named.putIfAbsent(type, reason);
            if (!rulesOnly) {
                tracer.keep(type, reason); // it may only be probed for
            }
        }
        words.addAll(isProse(text) ? Set.of() : found.words());
        found.packages().forEach(name -> packages.putIfAbsent(name, user));
        for (String stem : found.stems()) {
            stems.putIfAbsent(stem, user);
            if (!NameFinder.dotted(text).endsWith(stem)) {
                changes += continued.add(stem) ? 1 : 0;
            }
        }
    }

    @Override
    public void words(String text) {
        if (compared.add(text)) {
            namesClassFiles |= text.endsWith(".class");
            if (!text.contains(" ") && !rulesOnly) {
                NameFinder.Found found = finder.find(text, true);
                words.addAll(found.words());
                found.classes().forEach(this::observe);
            }
        }
    }

    /** Does a placeholder or a concatenation follow the stem somewhere? */
    boolean isContinued(String stem) {
        return continued.contains(stem);
    }

    boolean hasString(String text) {
        return strings.contains(text) || compared.contains(text);
    }

    /** A sentence names no member, unlike a template, a list or a line of code. */
    private static boolean isProse(String text) {
        return PROSE.matcher(text).matches();
    }

    /** Does anything look at the declarations in Kotlin's metadata, rather than only at whether a class has any? */
    boolean readsKotlinMetadata() {
        ProgramClass metadata = program.find("kotlin/Metadata");
        ProgramMember data = metadata == null ? null : metadata.members.get("d1:()[Ljava/lang/String;");
        return data == null || !data.users.isEmpty() || hasString("d1");
    }

    @Override
    public void literal(ProgramClass type, Item user) {
        expose(type, ProgramClass.Exposure.HANDED, Reason.inferred("its class literal is passed on by", user));
    }

    @Override
    public void mention(ProgramClass type) {
        mentioned.add(type);
    }

    /** To print an exception that was caught is another matter, and so is Kotlin's message for a null argument. */
    private static boolean asksForItsCallers(Reference call, ProgramMember caller) {
        return !caller.owner.name.equals("kotlin/jvm/internal/Intrinsics")
                && (!call.name().equals("getStackTrace")
                        || call.owner().equals("java/lang/Thread")
                        || caller.references.contains(new Reference(Reference.Kind.NEW, call.owner(), "", "")));
    }

    @Override
    public void libraryCall(ProgramClass declarer, Reference call, ProgramMember caller) {
        if (Names.isGuard(caller.owner.name)) {
            return;
        }
        if (call.readsStack() && asksForItsCallers(call, caller)) {
            stackReaders.add(caller);
        }
        ProgramClass receiver = program.find(call.owner());
        boolean isOfEnum = declarer.name.equals("java/lang/Enum") && call.name().matches("name|toString|compareTo");
        if (receiver != null && !isOfEnum && !Names.isBlindToClass(call.name(), call.descriptor())) {
            (call.name().equals("toString") ? printed : escaped).add(receiver);
        }
        Lookup lookup = Lookup.of(declarer.name, call.name(), call.descriptor());
        if (lookup != null) {
            sites.add(new Lookup.Site(caller, call.owner(), call.name(), call.descriptor(), lookup));
        }
        // Every lambda names its factory as a handle. Only a call from code makes an instance that no instruction
        // shows.
        boolean isBootstrap = declarer.name.endsWith("/LambdaMetafactory")
                && caller.references.contains(
                        new Reference(Reference.Kind.HANDLE, call.owner(), call.name(), call.descriptor()));
        if (!isBootstrap && calls.add(declarer.name + '.' + call.name())) {
            calledPackages.putIfAbsent(declarer.packageName(), caller);
            calledPackages.putIfAbsent(declarer.name + '.' + call.name(), caller);
            for (Ability ability : Ability.shownBy(declarer.name, call.name())) {
                grant(ability, caller);
            }
        }
    }
}
