// needs com.google.inject:guice:7.0.0
package app;

import com.google.inject.*;
import com.google.inject.matcher.Matchers;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.name.Named;
import java.util.Set;

public class Injection {
    public interface Greeter { String greet(String name); }

    public static class Plain implements Greeter { public String greet(String name) { return "hello " + name; } }

    @Singleton
    public static class Loud implements Greeter {
        @Inject @Named("mark") Provider<String> mark;
        public String greet(String name) { return "HELLO " + name + mark.get(); }
    }

    public static void main(String[] args) {
        Injector injector = Guice.createInjector(new AbstractModule() {
            @Provides @Named("mark") String mark() { return "!"; }

            @Override protected void configure() {
                Multibinder<Greeter> all = Multibinder.newSetBinder(binder(), Greeter.class);
                all.addBinding().to(Plain.class);
                all.addBinding().to(Loud.class);
                bindInterceptor(Matchers.subclassesOf(Loud.class), method -> method.getName().equals("greet"), call -> "<" + call.proceed() + ">");
            }
        });
        injector.getInstance(new Key<Set<Greeter>>() {}).forEach(it -> System.out.println(it.greet("you")));
        try {
            injector.getInstance(Greeter.class);
        } catch (ConfigurationException e) {
            System.out.println(e.getMessage());
        }
    }
}
