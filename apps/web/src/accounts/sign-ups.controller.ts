import { Controller, Get, Param, Post } from '@nestjs/common';
import { InvitationLinks, MIN_PASSWORD_LENGTH, type Member, Registration } from '#archive/users';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { checkbox, text } from '../forms/fields.js';
import { FormDefinition, type FormOf } from '../forms/form.js';
import {
  Access,
  CurrentMember,
  Feature,
  Fields,
  Once,
  type Page,
  QueryText,
  Redirect,
  type Reply,
  WhenReadOnly,
  page,
  redirect,
  redirectWithError,
} from '../http/index.js';
import { paths } from '../paths.js';

const signUpForm = new FormDefinition({
  invitation: text('invitation_token', () => t('Invitation')),
  username: text('user_registration[login]', () => t('Username')),
  email: text('user_registration[email]', () => t('Email address')),
  password: text('user_registration[password]', () => t('Password')),
  passwordConfirmation: text('user_registration[password_confirmation]', () => t('Password again')),
  isOldEnough: checkbox('user_registration[age_over_13]', () => t('I am 13 or older')),
  acceptsTerms: checkbox('user_registration[terms_of_service]', () => t('I accept the terms')),
  acceptsProcessing: checkbox('user_registration[data_processing]', () =>
    t('I agree to my data being stored as they describe'),
  ),
});

@Controller()
export class SignUpsController {
  constructor(
    private readonly invitations: InvitationLinks,
    private readonly registration: Registration,
  ) {}

  @Get('signup')
  @Access('anyone')
  @Feature('sign-ups')
  async form(
    @CurrentMember() member: Member | null,
    @QueryText('invitation_token') invitation: string,
  ): Promise<Reply> {
    if (member) return redirect(paths.user(member));
    const isNeeded = await this.registration.needsInvitation();
    if (!invitation) return isNeeded ? redirect('/invite_requests') : signUpPage(signUpForm.with({}));
    try {
      return signUpPage(
        signUpForm.with({ invitation, email: (await this.invitations.findUnused(invitation)).email ?? '' }),
      );
    } catch (error) {
      if (!(error instanceof Invalid)) throw error;
      return isNeeded ? redirectWithError('/invite_requests', error.message) : signUpPage(signUpForm.with({}));
    }
  }

  @Post('users')
  @Access('guest')
  @Feature('sign-ups')
  @Once()
  async signUp(@Fields() fields: URLSearchParams): Promise<Reply> {
    const form = signUpForm.read(fields);
    try {
      await this.registration.signUp(form.values);
      return redirect('/signup/sent');
    } catch (error) {
      return signUpPage(form.refusedBy(error));
    }
  }

  @Get('signup/sent')
  @Access('anyone')
  sent(): Page {
    const message = t(
      'We have sent an email to the address that you gave. Follow the link in it to activate your account.',
    );
    return page('accounts/mail-sent', { title: t('Check your email'), mainClass: 'registrations-create', message });
  }

  @Get('users/activate/:token')
  @Access('anyone')
  @WhenReadOnly('refused')
  async activate(@Param('token') token: string): Promise<Reply> {
    if (await this.registration.activate(token))
      return redirect('/users/login', t('Your account is active. Log in to begin.'));
    const text = t(
      'That link has been used already, or has expired. Try logging in: if your account still needs a link, we will send a new one.',
    );
    return new Redirect('/users/login', { kind: 'error', text });
  }
}

function signUpPage(form: FormOf<typeof signUpForm>): Page {
  return page(
    'accounts/sign-up',
    { title: t('Sign up'), mainClass: 'registrations-new', ...form.view, minPassword: MIN_PASSWORD_LENGTH },
    form.status,
  );
}
