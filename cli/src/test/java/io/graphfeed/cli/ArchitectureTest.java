package io.graphfeed.cli;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.core.domain.properties.HasParameterTypes.Predicates.rawParameterTypes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.graphfeed.dataset.internal.util.Internal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final String[] API = {
    "io.graphfeed.dataset",
    "io.graphfeed.preprocess",
    "io.graphfeed.loader",
    "io.graphfeed.loader.spark",
    "io.graphfeed.djl"
  };
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.graphfeed");

  @Test
  void dependenciesPointOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("dataset")
        .definedBy("io.graphfeed.dataset..")
        .layer("preprocess")
        .definedBy("io.graphfeed.preprocess..")
        .layer("loader")
        .definedBy("io.graphfeed.loader..")
        .layer("djl")
        .definedBy("io.graphfeed.djl..")
        .layer("cli")
        .definedBy("io.graphfeed.cli..")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("preprocess")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("djl")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("loader")
        .mayOnlyBeAccessedByLayers("cli", "djl")
        .check(CLASSES);
  }

  @ParameterizedTest
  @CsvSource({
    "jcuda.., .*\\.loader\\.internal\\.cuda\\..*",
    "sun.misc.., .*\\.memory\\.Memory",
    "com.sun.jna.., .*\\.(dataset\\.internal\\.memory\\..*|djl\\.internal\\.batch\\.BatchConverter)",
    "ai.djl.., io\\.graphfeed\\.djl\\..*",
    "io.graphfeed.djl.internal.., .*\\.djl\\..*",
    "org.apache.parquet.., .*\\.(preprocess\\..*|loader\\.internal\\.ids\\.ParquetIds.*)",
    "org.apache.spark.., .*\\.(preprocess\\..*|loader\\.spark\\..*|djl\\.(internal\\.ranks\\.)?Spark.*|cli\\.(table\\..*|SparkSessions|BufferingCodec|Rapids|PreprocessRunner|TaskBar|ExecutorLoad|TrainOnExecutors))"
  })
  void librariesStayAtTheirEdge(String library, String allowedClasses) {
    noClasses()
        .that()
        .haveNameNotMatching(allowedClasses)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CLASSES);
  }

  /** The API's packages are these five, and japicmp and Javadoc skip all named internal. */
  @Test
  void theLibrariesHaveNoOtherPackageOutsideInternal() {
    classes()
        .that()
        .resideOutsideOfPackages("..internal..", "io.graphfeed.cli..")
        .should()
        .resideInAnyPackage(API)
        .check(CLASSES);
  }

  @Test
  void theApiExposesNoInternalType() {
    List<JavaMember> api =
        CLASSES.that(resideInAnyPackage(API)).stream()
            .filter(ArchitectureTest::isApi)
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
            .filter(member -> !member.isAnnotatedWith(Internal.class))
            .toList();
    assertThat(api)
        .isNotEmpty()
        .filteredOn(
            member ->
                member.getAllInvolvedRawTypes().stream()
                    .anyMatch(
                        type ->
                            type.getPackageName().contains(".internal")
                                || type.isAnnotatedWith(Internal.class)))
        .isEmpty();
  }

  private static boolean isApi(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && !type.isAnnotatedWith(Internal.class)
        && type.getEnclosingClass().map(ArchitectureTest::isApi).orElse(true);
  }

  /** DJL can free such an operand before the backward pass reads it; TorchOps.scalar's is kept. */
  @Test
  void noArrayOperationIsGivenANumber() {
    noClasses()
        .should()
        .callMethodWhere(
            target(owner(nameMatching("ai\\.djl\\..*")))
                .and(target(rawParameterTypes(Number.class))))
        .check(CLASSES);
  }

  /**
   * They differ between Scala 2.12 and 2.13, and one jar serves both. Spark's older data source API
   * forces a map on one class, which checks/test_tables.py runs on both.
   */
  @Test
  void noScalaCollectionIsUsed() {
    noClasses()
        .that()
        .doNotHaveSimpleName("V1Fallback")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("scala.collection..")
        .check(CLASSES);
  }
}
