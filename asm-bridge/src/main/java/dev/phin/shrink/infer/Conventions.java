package dev.phin.shrink.infer;

import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reason;
import dev.phin.shrink.trace.Tracer;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/** What the JDK finds by itself: serial forms, managed beans, and the classes that its settings name. */
final class Conventions implements Opcodes {
    private static final Set<String> SERIAL_MEMBERS = Set.of(
            "writeObject",
            "readObject",
            "readObjectNoData",
            "writeReplace",
            "readResolve",
            "serialVersionUID",
            "serialPersistentFields",
            "$deserializeLambda$");

    /** A package or a method of the JDK, and the types that it makes instances of by names in properties or files. */
    private static final String MADE_BY_NAME = """
            java/util/logging: java/util/logging/Handler java/util/logging/Formatter java/util/logging/Filter java/util/logging/LogManager
            java/util/ResourceBundle.getBundle: java/util/ResourceBundle
            java/util/prefs: java/util/prefs/PreferencesFactory
            java/sql: java/sql/Driver
            java/security: java/security/Provider java/security/Policy
            java/net: java/net/URLStreamHandler java/net/ContentHandler
            javax/naming: javax/naming/spi/InitialContextFactory javax/naming/spi/ObjectFactory javax/naming/spi/StateFactory
            javax/security/auth/login: javax/security/auth/spi/LoginModule javax/security/auth/callback/CallbackHandler
            javax/swing: javax/swing/LookAndFeel javax/swing/plaf/ComponentUI
            javax/xml/parsers: javax/xml/parsers/DocumentBuilderFactory javax/xml/parsers/SAXParserFactory
            javax/xml/transform: javax/xml/transform/TransformerFactory
            javax/xml/xpath: javax/xml/xpath/XPathFactory
            javax/xml/validation: javax/xml/validation/SchemaFactory
            javax/xml/datatype: javax/xml/datatype/DatatypeFactory
            javax/xml/stream: javax/xml/stream/XMLInputFactory javax/xml/stream/XMLOutputFactory javax/xml/stream/XMLEventFactory
            org/xml/sax/helpers: org/xml/sax/XMLReader
            java/beans: java/beans/BeanInfo java/beans/PropertyEditor java/beans/PersistenceDelegate java/beans/Customizer
            """;

    private final Facts facts;
    private final Tracer tracer;
    private final Set<String> applied = new HashSet<>();
    private final Set<ProgramClass> read = new HashSet<>();
    private final Set<ProgramClass> managed = new HashSet<>();

    Conventions(Facts facts) {
        this.facts = facts;
        tracer = facts.tracer;
    }

    void apply(Lookups lookups) {
        for (String line : MADE_BY_NAME.lines().toList()) {
            String[] words = line.split(":? ", -1);
            ProgramMember caller = facts.calledPackages.get(words[0]);
            for (int i = 1; caller != null && i < words.length; i++) {
                if (applied.add(words[i])) {
                    keepSubtypes(words[i], caller);
                }
            }
        }
        // Loggers take the name of a bundle too.
        for (ProgramClass bundle :
                facts.program.resolve("java/util/ResourceBundle").descendants()) {
            ProgramMember constructor = bundle.members.get("<init>:()V");
            if (constructor != null && facts.hasString(bundle.toString().replaceFirst("_[^.]*$", ""))) {
                tracer.reflect(constructor, Reason.inferred("a resource bundle that a string names", null));
            }
        }
        lookups.deserialized.forEach(this::deserialize);
    }

    private void keepSubtypes(String name, ProgramMember caller) {
        Reason reason = Reason.inferred("the JDK may load a " + name.replace('/', '.') + " by name for", caller);
        for (ProgramClass type : facts.program.resolve(name).descendants()) {
            if (!type.isLibrary && type.isConcrete() && type.versions.getFirst().outerClass == null) {
                for (ProgramMember member : type.members.values()) {
                    if ((member.isConstructor() && member.descriptor.equals("()V")) || member.name.equals("createUI")) {
                        tracer.reflect(member, reason);
                    }
                }
            }
        }
    }

    void apply(ProgramClass type) {
        if (type.isInstantiated && type.isSubtypeOf("java/security/Provider")) {
            // A provider lists its services as names, for the JDK to load.
            facts.grant(Ability.LOADS_CLASSES, type);
            facts.grant(Ability.CONSTRUCTS, type);
        }
        if (facts.can(Ability.SERIALIZES)) {
            keepSerialForm(type);
        }
        if (facts.can(Ability.MANAGES_BEANS)
                && type.isInterface()
                && (type.name.endsWith("MBean")
                        || type.name.endsWith("MXBean")
                        || type.isSubtypeOf("java/rmi/Remote")
                        || type.annotations().stream().anyMatch(it -> it.desc.equals("Ljavax/management/MXBean;")))) {
            facts.observe(type);
            manage(
                    type,
                    Reason.inferred("a managed or remote interface, as in", facts.whereItCan(Ability.MANAGES_BEANS)));
        }
    }

    /** Its methods are called from outside, and the values that they pass are taken apart by their getters. */
    private void manage(ProgramClass type, Reason reason) {
        for (ProgramClass holder : managed.add(type) ? type.ancestors() : List.<ProgramClass>of()) {
            for (ProgramMember member : holder.isLibrary ? List.<ProgramMember>of() : holder.members.values()) {
                if (member.isMethod()
                        && member.is(ACC_PUBLIC)
                        && (type.isInterface()
                                || member.name.matches("<init>|from|(get|is|set).*")
                                || Tracer.isAccessor(member))) {
                    tracer.reflect(member, reason);
                    member.types(true).stream()
                            .map(facts.program::find)
                            .filter(Objects::nonNull)
                            .forEach(value -> manage(value, reason));
                }
            }
        }
    }

    private void keepSerialForm(ProgramClass type) {
        Reason reason = new Reason("part of the serial form of", type, false);
        ProgramMember lambdas =
                type.members.get("$deserializeLambda$:(Ljava/lang/invoke/SerializedLambda;)Ljava/lang/Object;");
        if (lambdas != null && type.isInitialized) {
            tracer.reflect(lambdas, reason);
        }
        if (!type.isInstantiated || !type.isSubtypeOf("java/io/Serializable")) {
            return;
        }
        for (ProgramClass holder : type.ancestors()) {
            boolean isSerial = holder.isSubtypeOf("java/io/Serializable");
            for (ProgramMember member : holder.isLibrary ? List.<ProgramMember>of() : holder.members.values()) {
                boolean isState = isSerial && !member.isMethod() && !member.is(ACC_STATIC | ACC_TRANSIENT);
                boolean isRun = member.isConstructor()
                        && (type.isRecord()
                                || (member.descriptor.equals("()V")
                                        && (!isSerial || type.isSubtypeOf("java/io/Externalizable"))));
                if (isRun) {
                    tracer.reach(member, reason);
                } else if (isState || SERIAL_MEMBERS.contains(member.name)) {
                    tracer.reflect(member, reason);
                }
            }
        }
    }

    /** A stream may hold any serializable subtype, and then whatever its fields may hold. */
    private void deserialize(ProgramClass bound, Reason reason) {
        Queue<ProgramClass> bounds = new ArrayDeque<>(List.of(bound));
        while (!bounds.isEmpty()) {
            ProgramClass next = bounds.remove();
            for (ProgramClass type : read.add(next) ? next.descendants() : List.<ProgramClass>of()) {
                if (type.isConcrete() && type.isSubtypeOf("java/io/Serializable")) {
                    tracer.instantiate(type, reason);
                    type.ancestors().stream()
                            .flatMap(holder -> holder.members.values().stream())
                            .filter(member -> !member.isMethod() && !member.is(ACC_STATIC | ACC_TRANSIENT))
                            .flatMap(field -> field.types(true).stream())
                            .map(facts.program::find)
                            .filter(Objects::nonNull)
                            .forEach(bounds::add);
                }
            }
        }
    }
}
