package dev.inlay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private final MemoryBudget budget = MemoryBudget.ofBytes(100);

    @Test
    void onlyAJobThatAlonePassesTheLimitFails() {
        try (MemoryBudget.Account first = budget.open();
                MemoryBudget.Account second = budget.open()) {
            first.reserve(40, "A page");
            assertThat(budget.isTight()).isFalse();
            second.reserve(90, "A page");
            assertThat(budget.isTight()).isTrue();
            assertThatThrownBy(() -> second.part().reserve(11, "A page")).isInstanceOf(LimitExceededException.class);
            assertThat(budget.used()).isEqualTo(130);
        }
        assertThat(budget.used()).isZero();
    }

    @Test
    void jobsThatTogetherNeedMoreThanTheHeapFailOneByOne() {
        long heap = Runtime.getRuntime().maxMemory();
        MemoryBudget large = MemoryBudget.ofBytes(heap / 4 * 3);
        try (MemoryBudget.Account first = large.open();
                MemoryBudget.Account second = large.open()) {
            first.reserve(heap / 2, "A page");
            assertThatThrownBy(() -> second.reserve(heap / 2, "A page"))
                    .isInstanceOf(LimitExceededException.class)
                    .hasMessageContainingAll("withMemoryBudget", "fewer at once");
            assertThat(large.used()).isEqualTo(heap / 2);
        }
    }

    @Test
    void theShareOfEachFollowsTheOpenAccounts() {
        try (MemoryBudget.Account first = budget.open()) {
            MemoryBudget.Account second = budget.open();
            first.part().close();
            assertThat(budget.share()).isEqualTo(50);
            second.close();
            second.close();
            assertThat(budget.share()).isEqualTo(100);
        }
    }

    @Test
    void aCrowdIsToldToGiveWaySooner() {
        try (MemoryBudget.Account first = budget.open()) {
            first.reserve(30, "A page");
            List<MemoryBudget.Account> others =
                    Stream.generate(budget::open).limit(50).toList();
            assertThat(budget.isTight()).isTrue();
            others.forEach(MemoryBudget.Account::close);
            assertThat(budget.headroom()).isEqualTo(20);
        }
    }

    @Test
    void closingAPartReturnsJustItsShare() {
        try (MemoryBudget.Account account = budget.open()) {
            account.reserve(10, "A page");
            try (MemoryBudget.Account part = account.part()) {
                part.reserve(20, "A dictionary");
                assertThat(account.held()).isEqualTo(30);
            }
            assertThat(budget.used()).isEqualTo(10);
        }
    }
}
