package example;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class Application {
    @Bean
    StringBuilder greeting() {
        return new StringBuilder("Hello from a bean");
    }

    public static void main(String[] args) {
        System.out.println(SpringApplication.run(Application.class, args).getBean("greeting"));
    }
}
