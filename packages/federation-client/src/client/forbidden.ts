import { ApiError } from "@fedkit/kube-client";

export const isForbidden = (error: unknown): error is ApiError =>
  error instanceof ApiError && error.code === 403;
