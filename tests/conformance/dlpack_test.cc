// DLPack from C. The Python tests exchange tensors with NumPy, which checks the structs' layouts.
#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

const void* DataOf(tl_tensor* tensor) {
  const void* data = nullptr;
  const int64_t* strides = nullptr;
  Check(tl_tensor_data(tensor, &data, &strides));
  return data;
}

// Three elements, last to first, over memory whose release is counted.
Tensor Reversed(int& releases) {
  static const double kElements[] = {1, 2, 3};
  const int64_t size = 3, stride = -1;
  const tl_destructor count = [](void* counter) { ++*static_cast<int*>(counter); };
  return Do(tl_tensor_wrap, nullptr, TL_FLOAT64, &size, &stride, 1, &kElements[2], count,
            &releases);
}

TEST_F(EagerTest, DLPackSharesElementsUntilTheLastUserIsDone) {
  int releases = 0;
  Tensor tensor = Reversed(releases);
  const void* const data = DataOf(tensor);
  DLManagedTensorVersioned* managed = nullptr;
  Check(tl_tensor_to_dlpack(tensor, false, &managed));
  tensor = Tensor();
  tensor = Do(tl_tensor_from_dlpack, eager_, managed);
  EXPECT_TRUE(Holds(tensor, {3, 2, 1}));
  EXPECT_EQ(DataOf(tensor), data);
  EXPECT_EQ(releases, 0);
  tensor = Tensor();
  EXPECT_EQ(releases, 1);
}

TEST_F(EagerTest, DLPackCopiesWhenAskedToAndForTheLegacyStruct) {
  int releases = 0;
  DLManagedTensorVersioned* versioned = nullptr;
  DLManagedTensor* legacy = nullptr;
  Check(tl_tensor_to_dlpack(Reversed(releases), true, &versioned));
  Check(tl_tensor_to_dlpack_legacy(Reversed(releases), &legacy));
  EXPECT_EQ(releases, 2);
  EXPECT_TRUE(Holds(Do(tl_tensor_from_dlpack, eager_, versioned), {3, 2, 1}));
  EXPECT_TRUE(Holds(Do(tl_tensor_from_dlpack_legacy, eager_, legacy), {3, 2, 1}));
}

TEST_F(EagerTest, DLPackKeepsEveryDType) {
  for (tl_dtype dtype = TL_BOOL; dtype <= TL_FLOAT64; ++dtype) {
    DLManagedTensorVersioned* managed = nullptr;
    Check(tl_tensor_to_dlpack(Do(tl_cast, eager_, F64({0, 1}), dtype), false, &managed));
    const Tensor back = Do(tl_tensor_from_dlpack, eager_, managed);
    EXPECT_EQ(tl_tensor_dtype(back), dtype);
    EXPECT_TRUE(Holds(Do(tl_cast, eager_, back, TL_FLOAT64), {0, 1}));
  }
}

TEST_F(EagerTest, DLPackCallsTheDeleterOfWhatIsRefusedOrUnused) {
  int releases = 0;
  DLManagedTensorVersioned* managed = nullptr;
  Check(tl_tensor_to_dlpack(Reversed(releases), false, &managed));
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_tensor_from_dlpack(eager_, managed, nullptr)));
  Check(tl_tensor_to_dlpack(Reversed(releases), false, &managed));
  tl_dlpack_release(managed);
  EXPECT_EQ(releases, 2);
  const Variable variable = NewVariable(eager_, Scalar(1));
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, tl_tensor_to_dlpack(HandleOf(variable), false, &managed)));
  EXPECT_EQ(managed, nullptr);
}

}  // namespace
}  // namespace tapeline::conformance
