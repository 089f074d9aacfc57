package dev.phin.shrink.infer;

import java.util.List;
import java.util.stream.Stream;

/** Something that the program does to classes that no analysis can name. */
enum Ability {
    LOADS_CLASSES,
    CONSTRUCTS,
    LISTS_FIELDS,
    LISTS_METHODS,
    /** Looks methods up by names that could be anything. */
    NAMES_METHODS,
    READS_ANNOTATIONS,
    READS_GENERICS,
    LISTS_MEMBER_CLASSES,
    LISTS_PERMITTED_SUBCLASSES,
    /** Goes from a class to its supertypes. */
    WALKS_TYPES,
    READS_ENCLOSING,
    /** Asks a stack frame for the name of its method. */
    READS_FRAMES,
    LOADS_SERVICES,
    MAKES_PROXIES,
    DEFINES_CLASSES,
    LOADS_PLUGINS,
    LISTS_FILES,
    SERIALIZES,
    MANAGES_BEANS,
    LOADS_NATIVE_CODE;

    /** What a framework may do that is not in the input. */
    static final List<Ability> OF_FRAMEWORKS = List.of(
            LOADS_CLASSES,
            CONSTRUCTS,
            LISTS_FIELDS,
            LISTS_METHODS,
            NAMES_METHODS,
            READS_ANNOTATIONS,
            WALKS_TYPES,
            READS_GENERICS,
            LOADS_SERVICES,
            MAKES_PROXIES,
            SERIALIZES);

    /** What it shows that code calls this method of a library. */
    static List<Ability> shownBy(String owner, String name) {
        boolean isReflection = owner.startsWith("java/lang/reflect/")
                || owner.equals("java/lang/Class")
                || owner.equals("java/lang/Package")
                || owner.equals("java/lang/Module");
        if (isReflection) {
            return ofReflection(name);
        }
        if (owner.matches(
                "java/beans/(Introspector|XML..coder|Encoder|\\w*Descriptor|Statement|Expression|EventHandler|Beans|PropertyEditorManager)|javax/(script|xml/bind)/\\w+|jdk/(dynalink|jfr)/.*")) {
            return owner.startsWith("javax/script/")
                    ? Stream.concat(OF_FRAMEWORKS.stream(), Stream.of(LOADS_PLUGINS))
                            .toList()
                    : OF_FRAMEWORKS;
        }
        if (owner.startsWith("java/rmi/") || owner.startsWith("javax/rmi/")) {
            return List.of(SERIALIZES, MANAGES_BEANS, MAKES_PROXIES, WALKS_TYPES);
        }
        return switch (owner.substring(owner.lastIndexOf('/') + 1) + '.' + name) {
            case "ObjectInputStream.<init>",
                    "ObjectOutputStream.<init>",
                    "ObjectStreamClass.lookup",
                    "ObjectStreamClass.lookupAny",
                    "SealedObject.<init>",
                    "SignedObject.<init>" -> List.of(SERIALIZES, WALKS_TYPES);
            case "StackTraceElement.getMethodName", "StackWalker$StackFrame.getMethodName" -> List.of(READS_FRAMES);
            case "MBeanServer.registerMBean",
                    "MBeanServer.createMBean",
                    "StandardMBean.<init>",
                    "StandardEmitterMBean.<init>",
                    "JMX.newMBeanProxy",
                    "JMX.newMXBeanProxy" -> List.of(MANAGES_BEANS, READS_ANNOTATIONS, READS_GENERICS, WALKS_TYPES);
            case "MethodHandleProxies.asInterfaceInstance" -> List.of(MAKES_PROXIES);
            case "LambdaMetafactory.metafactory", "LambdaMetafactory.altMetafactory" -> List.of(MAKES_PROXIES);
            case "ClassLoader.defineClass",
                    "SecureClassLoader.defineClass",
                    "MethodHandles$Lookup.defineClass",
                    "MethodHandles$Lookup.defineHiddenClass",
                    "MethodHandles$Lookup.defineHiddenClassWithClassData",
                    "Unsafe.defineClass",
                    "Unsafe.defineAnonymousClass" -> List.of(DEFINES_CLASSES, LOADS_CLASSES, LOADS_PLUGINS);
            case "URLClassLoader.<init>", "URLClassLoader.newInstance", "ModuleFinder.of" -> List.of(LOADS_PLUGINS);
            case "ZipFile.entries",
                    "ZipFile.stream",
                    "JarFile.entries",
                    "JarFile.stream",
                    "JarFile.versionedStream",
                    "ZipInputStream.getNextEntry",
                    "JarInputStream.getNextEntry",
                    "JarInputStream.getNextJarEntry",
                    "FileSystems.newFileSystem",
                    "ModuleReader.list" -> List.of(LISTS_FILES);
            case "System.load", "System.loadLibrary", "Runtime.load", "Runtime.loadLibrary" ->
                List.of(LOADS_NATIVE_CODE);
            default -> List.of();
        };
    }

    private static List<Ability> ofReflection(String name) {
        if (name.startsWith("getAnnotated")) {
            return List.of(READS_ANNOTATIONS, READS_GENERICS, WALKS_TYPES);
        }
        if (name.contains("Annotation") || name.equals("getDefaultValue")) {
            return List.of(READS_ANNOTATIONS, WALKS_TYPES); // some are inherited
        }
        if (name.contains("Generic") || name.equals("getTypeParameters") || name.equals("getParameterizedType")) {
            return List.of(READS_GENERICS, WALKS_TYPES);
        }
        return switch (name) {
            case "getSuperclass", "getInterfaces", "getDeclaringClass", "getMethods", "getFields" ->
                List.of(WALKS_TYPES);
            case "getClasses", "getDeclaredClasses", "getNestMembers", "getNestHost", "isNestmateOf" ->
                List.of(LISTS_MEMBER_CLASSES);
            case "getEnclosingMethod", "getEnclosingConstructor" -> List.of(READS_ENCLOSING);
            case "getPermittedSubclasses", "isSealed" -> List.of(LISTS_PERMITTED_SUBCLASSES);
            case "newProxyInstance", "getProxyClass" -> List.of(MAKES_PROXIES);
            default -> List.of();
        };
    }
}
